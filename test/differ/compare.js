import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { shrink } from './shrink.js';

/** Runs `count` generated inputs with both tools. The first `shrinkLimit` unknown differences are shrunk. */
export async function compareKind(kind, tools, { seed, count, shrinkLimit, onProgress }) {
  const session = await kind.open(tools);
  const compareBatch = (inputs) => compare(kind, session, tools, inputs);
  try {
    const comparisons = [];
    for (const batch of batches(fc.sample(session.arbitrary, { seed, numRuns: count }), kind.batchSize)) {
      comparisons.push(...(await compareBatch(batch)));
      onProgress?.(comparisons.length, comparisons.filter(({ differs }) => differs).length);
    }
    const differences = comparisons.filter(({ differs }) => differs);
    const shrunk = await shrink(kind, differences.slice(0, shrinkLimit), compareBatch);
    return { kind, note: session.note, comparisons, differences: [...shrunk, ...differences.slice(shrinkLimit)] };
  } finally {
    await session.close?.();
  }
}

async function compare(kind, session, tools, inputs) {
  const [reference, subject] = sidesOf(kind);
  const [theirs, ours] = await (session.runBoth?.(inputs) ?? runWithEachTool(session, tools, inputs));
  return inputs.map((input, index) => {
    const pair = { input, [reference]: theirs[index], [subject]: ours[index] };
    if (isDeepStrictEqual(withoutDetail(theirs[index]), withoutDetail(ours[index]))) return { ...pair, differs: false };
    const known = kind.known.find(({ matches }) => matches(pair));
    return { ...pair, known, differs: known === undefined };
  });
}

/** The names of a comparison's two outcomes. The first is taken to be right. */
export function sidesOf({ sides = ['ansible', 'tsible'] }) {
  return sides;
}

async function runWithEachTool(session, tools, inputs) {
  // Both runs must have ended before an error closes the session.
  const runs = [session.run(inputs, tools.ansible), session.run(inputs, tools.tsible)];
  await Promise.allSettled(runs);
  return Promise.all(runs);
}

function withoutDetail({ detail: _, ...outcome }) {
  return outcome;
}

function* batches(inputs, size) {
  for (let start = 0; start < inputs.length; start += size) yield inputs.slice(start, start + size);
}
