import { Dict, type PlannedStates, toYaml } from '@tsible/core/module';
import { withoutField } from '../fields.js';
import { diffOf } from '../objects/compare.js';
import { LAST_APPLIED } from '../objects/three-way.js';

const STYLE = { width: -1, defaultFlowStyle: false, multilineStyle: '|', allowUnicode: true } as const;

/** The fields that differ, as YAML. The record of the last apply is left out, since it repeats even hidden fields. */
export function diffText(
  before: Dict | undefined,
  after: Dict,
  hidden: readonly string[],
): PlannedStates['object']['diff'] {
  const bare = (object = new Dict()): Dict => withoutField(withoutField(object, LAST_APPLIED), ['status']);
  const sides = diffOf('', bare(before), bare(after), hidden);
  const text = (side: unknown): string => (side instanceof Dict && side.size > 0 ? toYaml(side, STYLE) : '');
  return { before: text(sides.before), after: text(sides.after) };
}
