import { didYouMean, ParseError, TsibleError } from '../../errors/index.js';
import { positionOfKey } from '../../files/index.js';
import { type Dict, type Raw, toText } from '../../values/index.js';
import type { Loop } from '../model.js';
import type { LoadEnvironment } from './environment.js';
import { conditionsAt, invalid, mappingAt } from './fields.js';

const CONTROLS = ['loop_var', 'index_var', 'label', 'pause', 'extended', 'extended_allitems', 'break_when'];

export function parseLoop(task: Dict<Raw>): Loop | undefined {
  const [key, second] = task
    .keys()
    .map(toText)
    .filter((name) => name === 'loop' || name.startsWith('with_'));
  if (key === undefined) return undefined;
  if (second !== undefined) {
    throw new TsibleError('loop-twice', `A task has one loop, but this one has '${key}' and '${second}'.`, {
      position: positionOfKey(task, second),
    });
  }
  const terms = task.get(key) ?? null;
  if (terms === null && key === 'loop') return undefined;
  if (terms === null) throw invalid(task, key, `'${key}' needs a value.`);
  const lookup = key === 'loop' ? undefined : key.slice('with_'.length);
  const control = mappingAt(task, 'loop_control');
  const unknown = control
    .keys()
    .map(toText)
    .find((name) => !CONTROLS.includes(name));
  if (unknown !== undefined) {
    throw new ParseError('keyword-unknown', `'${unknown}' is not a valid keyword for loop_control.`, {
      position: positionOfKey(control, unknown),
      hint: didYouMean(unknown, CONTROLS),
    });
  }
  return { terms, lookup, control, breakWhen: conditionsAt(control, 'break_when') };
}

export async function checkLookup(task: Dict<Raw>, env: LoadEnvironment): Promise<void> {
  const lookup = parseLoop(task)?.lookup;
  if (lookup === undefined || (await env.hasLookup(lookup))) return;
  throw new ParseError('lookup-unknown', `'with_${lookup}' needs the lookup '${lookup}', which tsible does not have.`, {
    position: positionOfKey(task, `with_${lookup}`),
    hint:
      didYouMean(
        `with_${lookup}`,
        Array.from(env.lookupNames(), (name) => `with_${name}`),
      ) ?? 'A Python lookup needs Ansible and its collection: docs/bridge.md.',
  });
}
