// The differences that docs/differences.md lists. Each rule judges one step, from the state before it and both outcomes.
import { isDeepStrictEqual } from 'node:util';
import { FAILURE_RULES, FILE_RULES } from './known-files.js';
import { OTHER_RULES } from './known-others.js';
import { differingKeys } from './outcome.js';

const RULES = [...FAILURE_RULES, ...FILE_RULES, ...OTHER_RULES];

export function ruleFor({ input, ansible, tsible }, at) {
  const { module, args, check_mode: isCheck = false } = input.steps[at];
  const side = (outcome) => ({
    ...outcome[`step ${at + 1}`],
    msg: outcome.detail[at],
    after: outcome.detail.states[at + 1],
  });
  const [theirs, ours] = [side(ansible), side(tsible)];
  const step = {
    module: module.split('.').at(-1),
    args,
    isCheck,
    start: input.start,
    before: ansible.detail.states[at],
    theirs,
    ours,
    /** The paths and packages that differ after the step. */
    paths: differingKeys(theirs.after, ours.after),
    keys: differingKeys(theirs.result, ours.result),
  };
  return RULES.find(({ modules, matches }) => (modules?.includes(step.module) ?? true) && matches(step));
}

/** The rule of each step that differs. Once the hosts differ, later steps say nothing. */
function rulesFor(pair) {
  const rules = [];
  for (const at of pair.input.steps.keys()) {
    const [theirs, ours] = [pair.ansible, pair.tsible].map((outcome) => outcome[`step ${at + 1}`]);
    if (!isDeepStrictEqual(theirs, ours)) rules.push(ruleFor(pair, at));
    if (!isDeepStrictEqual(theirs.effects, ours.effects)) break;
  }
  return rules;
}

/** A case is counted under its first difference, and only if all of its differences are known. */
export const KNOWN = [...new Set(RULES.map(({ row }) => row))].map((row) => ({
  doc: 'differences.md',
  row,
  matches(pair) {
    const rules = rulesFor(pair);
    return rules[0]?.row === row && !rules.includes(undefined);
  },
}));
