const sizeOf = (input) => JSON.stringify(input).length;

/**
 * Replaces each difference by the smallest one that `kind.simplify` leads to.
 * The candidates of all the differences share each batch, since a start of Ansible costs more than a case does.
 */
export async function shrink(kind, differences, compareBatch) {
  const searches = differences.map((best) => ({ best, candidates: candidatesFor(kind, best.input, Infinity) }));
  for (;;) {
    const trials = takeInTurn(searches, kind.batchSize);
    if (trials.length === 0) return searches.map(({ best }) => best);
    const comparisons = await compareBatch(trials.map(({ input }) => input));
    for (const [index, { search, input, cut }] of trials.entries()) {
      if (!comparisons[index].differs || sizeOf(input) >= sizeOf(search.best.input)) continue;
      search.best = comparisons[index];
      search.candidates = candidatesFor(kind, input, cut);
    }
  }
}

/** The largest cuts go first. Those larger than the last that worked have failed once already, and so go last. */
function candidatesFor(kind, larger, lastCut) {
  const size = sizeOf(larger);
  return kind
    .simplify(larger)
    .map((input) => ({ input, cut: size - sizeOf(input) }))
    .filter(({ cut }) => cut > 0)
    .sort((a, b) => (a.cut > lastCut) - (b.cut > lastCut) || b.cut - a.cut);
}

function takeInTurn(searches, count) {
  const trials = [];
  while (trials.length < count && searches.some(({ candidates }) => candidates.length > 0)) {
    for (const search of searches) {
      if (trials.length < count && search.candidates.length > 0) trials.push({ ...search.candidates.shift(), search });
    }
  }
  return trials;
}

/** For `simplify`: each copy of plain data that lacks one list item, or one key that `isOptional(key, path)` accepts. */
export function withOnePartRemoved(data, isOptional = () => true, path = []) {
  if (typeof data !== 'object' || data === null) return [];
  const isList = Array.isArray(data);
  const entries = Object.entries(data);
  const rebuild = (parts) => (isList ? parts.map(([, value]) => value) : Object.fromEntries(parts));
  return entries.flatMap(([key, value], index) => [
    ...(isList || isOptional(key, path) ? [rebuild(entries.toSpliced(index, 1))] : []),
    ...withOnePartRemoved(value, isOptional, [...path, key]).map((part) => rebuild(entries.with(index, [key, part]))),
  ]);
}
