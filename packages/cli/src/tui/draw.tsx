import { Box, renderToString, Text } from 'ink';
import type { ReactElement } from 'react';
import { widthOf } from '../terminal/text.js';
import type { Cell, FittedRow } from './layout/row.js';

const KEPT_CELLS = 4000;

function CellView({ cell, hasColor }: { readonly cell: Cell; readonly hasColor: boolean }): ReactElement {
  const { text, tone, isBold } = cell;
  const style = hasColor ? { color: tone === 'dim' ? undefined : tone, dimColor: tone === 'dim', bold: isBold } : {};
  return (
    <Box height={1}>
      <Text wrap="truncate" {...style}>
        {text}
      </Text>
    </Box>
  );
}

const keyOf = ({ text, tone, isBold }: Cell): string => `${tone} ${isBold} ${text}`;

/**
 * Turns rows into lines of text. Each cell is drawn by ink once and cached. ink's own `render` is not used: it takes
 * over a millisecond for each row of each frame, and erases the scrollback when a frame fills the screen.
 */
export function rowDrawer(hasColor: boolean): (rows: readonly FittedRow[]) => string[] {
  const drawn = new Map<string, string>();

  function draw(cells: ReadonlyMap<string, Cell>): void {
    // ink counts some rare characters as wider than `widthOf` does.
    const columns = Math.max(...Array.from(cells.values(), ({ text }) => widthOf(text))) + 2;
    const views = Array.from(cells, ([key, cell]) => <CellView key={key} cell={cell} hasColor={hasColor} />);
    const lines = renderToString(<Box flexDirection="column">{views}</Box>, { columns }).split('\n');
    for (const [index, key] of [...cells.keys()].entries()) drawn.set(key, lines[index] ?? '');
  }

  return (rows) => {
    if (drawn.size > KEPT_CELLS) drawn.clear();
    const fresh = rows.flat().filter((cell) => !drawn.has(keyOf(cell)));
    if (fresh.length > 0) draw(new Map(fresh.map((cell) => [keyOf(cell), cell])));
    return rows.map((row) =>
      row
        .map((cell) => `${drawn.get(keyOf(cell))}${' '.repeat(cell.padding)}`)
        .join('')
        .trimEnd(),
    );
  };
}
