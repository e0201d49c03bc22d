import { Dict, isTruthy } from '../../values/index.js';
import { arg, defineTest } from '../define.js';

const flag = (result: Dict, key: string): boolean => isTruthy(result.get(key) ?? false);

function hasChanged(result: Dict): boolean {
  const items = result.get('results');
  if (result.has('changed') || !Array.isArray(items)) return flag(result, 'changed');
  return items.some((item) => item instanceof Dict && flag(item, 'changed'));
}

function hasTimedOut(result: Dict): boolean {
  const details = result.get('timedout');
  return details instanceof Dict && flag(details, 'period');
}

export const resultTests = [
  { name: 'failed', aliases: ['failure'], holds: (result: Dict) => flag(result, 'failed') },
  { name: 'success', aliases: ['succeeded', 'successful'], holds: (result: Dict) => !flag(result, 'failed') },
  { name: 'changed', aliases: ['change'], holds: hasChanged },
  { name: 'skipped', aliases: ['skip'], holds: (result: Dict) => flag(result, 'skipped') },
  { name: 'unreachable', aliases: [], holds: (result: Dict) => flag(result, 'unreachable') },
  { name: 'reachable', aliases: [], holds: (result: Dict) => !flag(result, 'unreachable') },
  { name: 'timedout', aliases: [], holds: hasTimedOut },
].map(({ name, aliases, holds }) =>
  defineTest({ name: `ansible.builtin.${name}`, aliases, input: arg.dict(), apply: holds }),
);

export const jobTests = ['started', 'finished'].map((key) =>
  defineTest({
    name: `ansible.builtin.${key}`,
    input: arg.dict(),
    apply(result, _, context) {
      if (!result.has(key))
        context.warn(`The test '${key}' is meant for the result of an async task. It counts as true.`);
      return !result.has(key) || flag(result, key);
    },
  }),
);
