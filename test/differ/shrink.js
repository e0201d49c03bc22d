const sizeOf = (input) => JSON.stringify(input).length;

/**
 * Replaces each difference by the smallest one that `kind.simplify` leads to.
 * The candidates of all the differences share each batch, since a start of Ansible costs more than a case does.
 */
export async function shrink(kind, differences, compareBatch) {
  const searches = differences.map((difference) => ({ best: difference, tried: new Set() }));
  for (;;) {
    const trials = nextTrials(kind, searches);
    if (trials.length === 0) return searches.map(({ best }) => best);
    const comparisons = await compareBatch(trials.map(({ input }) => input));
    for (const [index, { search, input }] of trials.entries()) {
      search.tried.add(JSON.stringify(input));
      if (comparisons[index].differs && sizeOf(input) < sizeOf(search.best.input)) search.best = comparisons[index];
    }
  }
}

/** The smallest untried candidates of each search, taking turns until the batch is full. */
function nextTrials(kind, searches) {
  return searches
    .flatMap((search) =>
      kind
        .simplify(search.best.input)
        .filter((input) => sizeOf(input) < sizeOf(search.best.input) && !search.tried.has(JSON.stringify(input)))
        .sort((a, b) => sizeOf(a) - sizeOf(b))
        .map((input, rank) => ({ search, input, rank })),
    )
    .sort((a, b) => a.rank - b.rank)
    .slice(0, kind.batchSize);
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
