import { Dict, splitLines, toJson, toText, type Value } from '../../values/index.js';
import { matchLines } from './line-matching.js';
import type { Screen, Tone } from './screen.js';

/** Old lines `a` to `aEnd` became new lines `b` to `bEnd`. */
interface Change {
  readonly a: number;
  readonly aEnd: number;
  readonly b: number;
  readonly bEnd: number;
}

const TONES: Readonly<Record<string, Tone>> = { '+': 'diffAdd', '-': 'diffRemove', '@': 'diffLines' };

type Paint = (text: string, tone?: Tone) => string;

export function printDiff(screen: Screen, diffs: Value | undefined, context: number): void {
  const text = formatDiffs(diffs, context, (line, tone) => screen.paint(line, tone));
  if (text !== '') screen.painted(text);
}

/** A result's `diff`: one description of a change, or a list of them. */
export function formatDiffs(diffs: Value | undefined, context: number, paint: Paint = (text) => text): string {
  return (Array.isArray(diffs) ? diffs : [diffs])
    .map((diff) => (diff instanceof Dict ? formatDiff(diff, context, paint) : ''))
    .join('');
}

function formatDiff(diff: Dict, context: number, paint: Paint): string {
  const notes = Object.entries({ dst: 'destination', src: 'source' }).flatMap(([side, name]) => [
    diff.has(`${side}_binary`) ? `diff skipped: ${name} file appears to be binary\n` : '',
    diff.has(`${side}_larger`)
      ? `diff skipped: ${name} file size is greater than ${toText(diff.get(`${side}_larger`) ?? '')}\n`
      : '',
  ]);
  const hunks =
    diff.has('before') && diff.has('after')
      ? unifiedDiff(linesOf(diff.get('before')), linesOf(diff.get('after')), context)
      : [];
  const header = (side: string): string =>
    diff.has(`${side}_header`) ? `${side}: ${toText(diff.get(`${side}_header`) ?? '')}` : side;
  const lines = hunks.length === 0 ? [] : [`--- ${header('before')}\n`, `+++ ${header('after')}\n`, ...hunks, '\n'];
  return [
    ...notes,
    ...lines.map((line) => paint(line, TONES[line.charAt(0)])),
    paint(toText(diff.get('prepared') ?? '')),
  ].join('');
}

function linesOf(side: Value | undefined): string[] {
  const text = side instanceof Dict ? `${toJson(side, { indent: '    ', sortKeys: true })}\n` : toText(side ?? '');
  return splitLines(text, { keepEnds: true }).map((line, index, all) =>
    index === all.length - 1 && !line.endsWith('\n') ? `${line}\n\\ No newline at end of file\n` : line,
  );
}

export function unifiedDiff(before: readonly string[], after: readonly string[], context: number): string[] {
  const hunks: Change[][] = [];
  let [a, b] = [0, 0];
  for (const match of [...matchLines(before, after), { a: before.length, b: after.length, size: 0 }]) {
    if (a < match.a || b < match.b) {
      const isNear = a - (hunks.at(-1)?.at(-1)?.aEnd ?? Number.NEGATIVE_INFINITY) <= 2 * context;
      if (!isNear) hunks.push([]);
      hunks.at(-1)?.push({ a, aEnd: match.a, b, bEnd: match.b });
    }
    [a, b] = [match.a + match.size, match.b + match.size];
  }
  return hunks.flatMap((changes) => formatHunk(changes, before, after, context));
}

function formatHunk(
  changes: readonly Change[],
  before: readonly string[],
  after: readonly string[],
  context: number,
): string[] {
  const [first, last] = [changes[0], changes.at(-1)];
  if (first === undefined || last === undefined) return [];
  const [lead, trail] = [Math.min(context, first.a), Math.min(context, before.length - last.aEnd)];
  const marked = (mark: string, lines: readonly string[], start: number, end: number): string[] =>
    lines.slice(start, end).map((line) => mark + line);
  const body = changes.flatMap((change, index) => [
    ...marked(' ', before, changes[index - 1]?.aEnd ?? first.a - lead, change.a),
    ...marked('-', before, change.a, change.aEnd),
    ...marked('+', after, change.b, change.bEnd),
  ]);
  const ranges = `-${range(first.a - lead, last.aEnd + trail)} +${range(first.b - lead, last.bEnd + trail)}`;
  return [`@@ ${ranges} @@\n`, ...body, ...marked(' ', before, last.aEnd, last.aEnd + trail)];
}

function range(start: number, end: number): string {
  const length = end - start;
  return length === 1 ? String(end) : `${length === 0 ? start : start + 1},${length}`;
}
