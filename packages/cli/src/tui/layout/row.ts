import { cut, printable, widthOf, wrap } from '../../terminal/text.js';
import { collapseRedraws } from '../state/detail.js';

export type Tone = 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan' | 'dim';

/** A piece of a row. Its text may be untrusted: `fitted` escapes it. */
export interface Cell {
  readonly text: string;
  readonly tone?: Tone | undefined;
  readonly isBold?: boolean | undefined;
  /**
   * A number of columns, or `rest` for what the other cells leave. Longer text is cut. Defaults to the text's width.
   */
  readonly width?: number | 'rest';
  /** Host names often differ only at their ends. */
  readonly isCutInMiddle?: boolean;
}

export type Row = readonly Cell[];

/** Printable text with no space at its end, and the spaces that follow it. */
export type FittedRow = readonly (Cell & { readonly padding: number })[];

export const dim = (text: string): Cell => ({ text, tone: 'dim' });

export const widthOfRow = (cells: Row): number => cells.reduce((sum, { text }) => sum + widthOf(printable(text)), 0);

/** The leading groups that fit in `columns`. */
export function fitting(groups: readonly Row[], columns: number): Row {
  return groups.filter((_, index) => widthOfRow(groups.slice(0, index + 1).flat()) <= columns).flat();
}

/** Escapes each cell, and pads or cuts it to its width, so that the row fits in `columns`. */
export function fitted(row: Row, columns: number): FittedRow {
  const widthOfCell = (cell: Cell): number => (cell.width === 'rest' ? 0 : (cell.width ?? widthOfRow([cell])));
  const rest = Math.max(0, columns - row.reduce((sum, cell) => sum + widthOfCell(cell), 0));
  let room = columns;
  return row.flatMap((cell) => {
    const width = Math.min(room, cell.width === 'rest' ? rest : widthOfCell(cell));
    room -= width;
    const text = cut(
      printable(cell.text.slice(0, 4 * columns)),
      width,
      cell.isCutInMiddle ? Math.floor(width / 2) : 0,
    ).trimEnd();
    return width === 0 ? [] : [{ text, padding: width - widthOf(text), tone: cell.tone, isBold: cell.isBold }];
  });
}

/** A line across the screen, with a title on the left and a remark on the right if there is room for it. */
export function rule(title: Row, columns: number, remark = ''): Row {
  const room = columns - widthOfRow(title) - 3;
  const end = remark !== '' && widthOf(remark) + 4 <= room ? ` ${remark} ─` : '';
  if (room < 0) return [dim('─ '), ...title];
  return [dim('─ '), ...title, dim(` ${'─'.repeat(room - widthOf(end))}${end}`)];
}

export function bar(share: number, columns: number, tone: Tone): Row {
  const done = Math.round(Math.min(1, Math.max(0, share)) * columns);
  return [{ text: '━'.repeat(done), tone }, dim('─'.repeat(columns - done))];
}

export function linesOf(text: string): string[] {
  const lines = collapseRedraws(text).trimEnd();
  return lines === '' ? [] : lines.split('\n');
}

/** Text of any length as rows with a margin. */
export function paragraph(text: string, columns: number, tone?: Tone): Row[] {
  return linesOf(text).flatMap((line) =>
    wrap(printable(line), columns - 2).map((piece) => [{ text: ` ${piece}`, tone }]),
  );
}
