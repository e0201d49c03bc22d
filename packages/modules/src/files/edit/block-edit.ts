import { regex } from '@tsible/core/module';
import { Lines, terminated, withoutEnd } from './lines.js';

export interface BlockEdit {
  readonly begin: string;
  readonly end: string;
  /** Empty to remove the block and its markers. */
  readonly block: string;
  readonly insertafter?: string | undefined;
  readonly insertbefore?: string | undefined;
  readonly prepend_newline?: boolean;
  readonly append_newline?: boolean;
}

export function editBlock(text: string, edit: BlockEdit): string {
  const { begin, end, block } = edit;
  const lines = new Lines(text);
  const all = lines.all();
  const last = all.findLastIndex((line) => withoutEnd(line) === end);
  // Identical markers, such as empty ones, enclose nothing: the text between two such lines may not be this block.
  const first = all.findLastIndex((line) => withoutEnd(line) === begin);
  const isMarked = first >= 0 && last >= 0;
  const start = isMarked ? Math.min(first, last) : insertionPoint(all, edit);
  const count = isMarked ? Math.abs(last - first) + 1 : 0;
  if (block === '') lines.splice(start, count, []);
  else {
    const gap = (wanted: boolean | undefined, at: number): string[] =>
      wanted && (all[at] ?? '\n') !== '\n' ? ['\n'] : [];
    const marked = `${begin}\n${terminated(block)}${end}\n`.split(/(?<=\n)/);
    lines.splice(start, count, [
      ...gap(edit.prepend_newline, start - 1),
      ...marked,
      ...gap(edit.append_newline, start + count),
    ]);
  }
  return lines.toString();
}

/** A pattern that starts with `(?m)` is searched for in the whole text, and any other line by line. */
function insertionPoint(lines: readonly string[], { insertafter, insertbefore }: BlockEdit): number {
  if (insertbefore === 'BOF') return 0;
  const anchor = insertafter === 'EOF' ? undefined : (insertafter ?? insertbefore);
  if (anchor === undefined) return lines.length;
  const pattern = regex(anchor);
  const offset = insertafter === undefined ? 0 : 1;
  if (/^\(\?[a-z]*m[a-z]*\)/.test(anchor)) {
    const text = lines.join('');
    const match = pattern.search(text);
    if (match === undefined) return lines.length;
    return Math.min(text.slice(0, offset ? match.end : match.start).split('\n').length - 1 + offset, lines.length);
  }
  const at = lines.findLastIndex((line) => pattern.search(line) !== undefined);
  return at < 0 ? lines.length : at + offset;
}
