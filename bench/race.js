// Times tsible and its rivals on the same work.
import { isDeepStrictEqual } from 'node:util';
import { measure, summary } from './measure.js';

/**
 * A shared machine's speed drifts, so our commands take turns, half of them before the long runs of the rivals and half
 * after. Every recap must be the same.
 */
export async function race(bench, ours, theirs = []) {
  const runs = {};
  const add = async (name, command) => {
    runs[name] = [...(runs[name] ?? []), await measure(command, bench)];
  };
  const takeTurns = async (turns) => {
    for (let count = 0; count < turns; count++)
      for (const [name, command] of Object.entries(ours)) await add(name, command());
  };
  await takeTurns(Math.ceil(bench.runs / 2));
  for (const [name, args] of theirs.filter(([name]) => name in bench.rivals))
    for (let count = 0; count < bench.rivalRuns; count++) await add(name, bench.rivals[name](args()));
  await takeTurns(Math.floor(bench.runs / 2));
  const { floor: _hasNoRecap, ...withRecaps } = runs;
  const expected = runs.tsible[0].recap;
  if (Object.keys(expected).length === 0) throw new Error('tsible printed no recap.');
  for (const [name, all] of Object.entries(withRecaps)) {
    const odd = all.find(({ recap }) => !isDeepStrictEqual(recap, expected));
    if (odd)
      throw new Error(`the recap of ${name} differs:\n${JSON.stringify(odd.recap)}\n${JSON.stringify(expected)}`);
  }
  return Object.fromEntries(Object.entries(runs).map(([name, all]) => [name, summary(all)]));
}

export function faster(times, rival, least) {
  return {
    name: `times as fast as ${rival}`,
    value: times[rival] && times[rival].seconds / times.tsible.seconds,
    least,
  };
}

export function within(times, base, most) {
  return { name: `times the time of ${base}`, value: times.tsible.seconds / times[base].seconds, most };
}
