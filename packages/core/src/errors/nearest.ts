/** A hint that suggests the valid name closest to a mistyped one, if any is close enough. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  let nearest: string | undefined;
  let limit = Math.floor(name.length / 3);
  for (const candidate of candidates) {
    if (candidate === name || Math.abs(candidate.length - name.length) > limit) continue;
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase());
    // On a tie the longer name wins, since a letter is more often left out than replaced.
    if (distance > limit || (distance === limit && candidate.length <= (nearest?.length ?? 0))) continue;
    nearest = candidate;
    limit = distance;
  }
  return nearest === undefined ? undefined : `Did you mean '${nearest}'?`;
}

/** Insertions, deletions, substitutions and swaps of neighbours each count as one edit. */
function editDistance(a: string, b: string): number {
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, index) => index);
  const cell = (row: number[], index: number): number => row[index] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const substitution = cell(last, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swap = swapped ? cell(beforeLast, j - 2) + 1 : substitution;
      row.push(Math.min(cell(last, j) + 1, cell(row, j - 1) + 1, substitution, swap));
    }
    [beforeLast, last] = [last, row];
  }
  return cell(last, b.length);
}
