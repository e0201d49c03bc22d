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
  // Both runs must have ended before an error closes the session.
  const runs = [session.run(inputs, tools.ansible), session.run(inputs, tools.tsible)];
  await Promise.allSettled(runs);
  const [theirs, ours] = await Promise.all(runs);
  return inputs.map((input, index) => {
    const pair = { input, ansible: theirs[index], tsible: ours[index] };
    if (isDeepStrictEqual(withoutDetail(pair.ansible), withoutDetail(pair.tsible))) return { ...pair, differs: false };
    const known = kind.known.find(({ matches }) => matches(pair));
    return { ...pair, known, differs: known === undefined };
  });
}

function withoutDetail({ detail: _, ...outcome }) {
  return outcome;
}

function* batches(inputs, size) {
  for (let start = 0; start < inputs.length; start += size) yield inputs.slice(start, start + size);
}
