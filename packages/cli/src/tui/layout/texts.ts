import { counted, placeOf as lineOf } from '@tsible/core/text';
import type { Fault, Position, TaskFault } from '@tsible/library';
import { printable } from '../../terminal/text.js';
import { isActive, type RunState, type Step } from '../state/run.js';
import { dim, linesOf, paragraph, type Row, type Tone } from './row.js';
import { LOOKS, STATES } from './states.js';

/** The screen size and the time for a layout. */
export interface Canvas {
  readonly columns: number;
  readonly rows: number;
  readonly now: number;
  /** Paths under this directory are shown relative to it. */
  readonly cwd: string;
}

export function placeOf(position: Position, cwd: string): string {
  return `${lineOf(position, cwd)}:${position.column}`;
}

export function faultRows(
  { message, position, hint, includedFrom = [] }: Fault & Partial<TaskFault>,
  { columns, cwd }: Canvas,
): Row[] {
  const source = position?.sourceLine === undefined ? '' : `\n${position.line} | ${position.sourceLine.slice(0, 200)}`;
  return [
    ...paragraph(message, columns, 'red'),
    ...paragraph(position === undefined ? '' : `at ${placeOf(position, cwd)}${source}`, columns, 'dim'),
    ...includedFrom.flatMap((origin) => paragraph(`from ${placeOf(origin, cwd)}`, columns, 'dim')),
    ...paragraph(hint ?? '', columns),
  ];
}

/** All details of a step, with the most important last. With `lastLines`, only the end of its output. */
export function stepRows(step: Step, canvas: Canvas, lastLines?: number): Row[] {
  const { columns } = canvas;
  const output =
    lastLines === undefined
      ? step.output
      : linesOf(step.output.slice(-4 * columns * lastLines))
          .slice(-lastLines)
          .join('\n');
  const rows = [
    ...(step.isDetailDropped ? paragraph('Its output is no longer kept.', columns, 'dim') : []),
    ...paragraph(output, columns),
    ...diffRows(linesOf(step.diff), columns),
    ...paragraph(step.message, columns),
    ...(step.fault === undefined ? [] : faultRows(step.fault, canvas)),
  ];
  if (rows.length > 0) return rows;
  return [
    [
      dim(
        step.state === 'waiting' ? ' Waiting for its turn.' : isActive(step.state) ? ' No output yet.' : ' No output.',
      ),
    ],
  ];
}

/** The lines are escaped first, so that a carriage return in one hides nothing. */
export function diffRows(lines: readonly string[], columns: number): Row[] {
  return lines.flatMap((line) => (line.trim() === '' ? [[]] : paragraph(printable(line), columns, diffTone(line))));
}

function diffTone(line: string): Tone | undefined {
  if (/^(--- |\+\+\+ )/.test(line)) return 'dim';
  return line.startsWith('@@') ? 'cyan' : line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : undefined;
}

export function warningRows({ warnings, warningsLeftOut }: RunState, { columns, cwd }: Canvas): Row[] {
  const rows = [...warnings.values()].flatMap(({ message, isDeprecation, position }) => [
    ...paragraph(`[${isDeprecation ? 'DEPRECATION WARNING' : 'WARNING'}]: ${message}`, columns, 'magenta'),
    ...paragraph(position === undefined ? '' : `at ${placeOf(position, cwd)}`, columns, 'dim'),
  ]);
  return warningsLeftOut === 0 ? rows : [...rows, [dim(` and ${counted(warningsLeftOut, 'more warning')}`)]];
}

const KEYS = [
  ['↑ ↓  k j', 'Select a row, or scroll'],
  ['PgUp PgDn', 'Move by a page'],
  ['Home End  g G', 'Go to the first or the last row'],
  ['Enter', "Open a host's output, diff and error, or a task's hosts"],
  ['← →  h l', "Step through an open host's tasks"],
  ['Esc  q', 'Go back, clear the filter, or follow the run again'],
  ['Tab  1 2 3 4', 'Switch between hosts, tasks, warnings and the review'],
  ['/', 'Filter by name or state, or the lines of an output'],
  ['q', 'Leave the review of a plan or a failed run'],
  ['Ctrl-C', 'Stop after the running tasks; a second time, kill them'],
  ['Ctrl-Z', 'Suspend'],
  ['Ctrl-L', 'Redraw'],
] as const;

export function helpRows({ columns }: Canvas): Row[] {
  const legend = STATES.map((state) => ({
    text: ` ${LOOKS[state].mark} ${state}`,
    tone: LOOKS[state].tone,
    width: 17,
  }));
  const across = Math.max(1, Math.floor(columns / 17));
  return [
    ...KEYS.map(
      ([keys, text]): Row => [
        { text: ` ${keys}`, isBold: true, width: 17 },
        { text, width: 'rest' },
      ],
    ),
    [],
    ...Array.from({ length: Math.ceil(legend.length / across) }, (_, index) =>
      legend.slice(index * across, (index + 1) * across),
    ),
  ];
}
