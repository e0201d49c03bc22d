/** Lines `a` to `a + size` of the old text are lines `b` to `b + size` of the new. */
export interface Match {
  readonly a: number;
  readonly b: number;
  readonly size: number;
}

interface Window {
  readonly aStart: number;
  readonly aEnd: number;
  readonly bStart: number;
  readonly bEnd: number;
}

/**
 * The unchanged runs of two texts, by Ratcliff and Obershelp's method: the longest run, then the same on each
 * side of it. Ansible's diffs come from this method, and a shortest edit script would group lines differently.
 */
export function matchLines(before: readonly string[], after: readonly string[]): Match[] {
  const places = indexLines(after);
  const matches: Match[] = [];
  const pending: Window[] = [{ aStart: 0, aEnd: before.length, bStart: 0, bEnd: after.length }];
  for (const window of pending) {
    const match = widen(longestRun(before, places, window), before, after, window);
    if (match.size === 0) continue;
    matches.push(match);
    pending.push(
      { ...window, aEnd: match.a, bEnd: match.b },
      { ...window, aStart: match.a + match.size, bStart: match.b + match.size },
    );
  }
  return matches.sort((x, y) => x.a - y.a);
}

/** In a long text, a line that makes up more than 1% of it starts no run. */
function indexLines(lines: readonly string[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  for (const [index, line] of lines.entries()) places.get(line)?.push(index) ?? places.set(line, [index]);
  const limit = lines.length < 200 ? lines.length : Math.floor(lines.length / 100) + 1;
  return new Map([...places].filter(([, indexes]) => indexes.length <= limit));
}

function longestRun(before: readonly string[], places: ReadonlyMap<string, readonly number[]>, window: Window): Match {
  let best: Match = { a: window.aStart, b: window.bStart, size: 0 };
  let runsEndingAt = new Map<number, number>();
  for (let a = window.aStart; a < window.aEnd; a++) {
    const next = new Map<number, number>();
    for (const b of places.get(before[a] ?? '') ?? []) {
      if (b < window.bStart || b >= window.bEnd) continue;
      const size = (runsEndingAt.get(b - 1) ?? 0) + 1;
      next.set(b, size);
      if (size > best.size) best = { a: a - size + 1, b: b - size + 1, size };
    }
    runsEndingAt = next;
  }
  return best;
}

function widen(match: Match, before: readonly string[], after: readonly string[], window: Window): Match {
  let { a, b, size } = match;
  while (a > window.aStart && b > window.bStart && before[a - 1] === after[b - 1])
    [a, b, size] = [a - 1, b - 1, size + 1];
  while (a + size < window.aEnd && b + size < window.bEnd && before[a + size] === after[b + size]) size++;
  return { a, b, size };
}
