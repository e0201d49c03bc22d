import { counted, resumeText, someOf } from '@tsible/core/text';
import type { Counts } from '@tsible/library';
import { duration, printable, widthOf } from '../terminal/text.js';
import { dim, linesOf, paragraph, type Row, type Tone, widthOfRow } from './layout/row.js';
import { LOOKS } from './layout/states.js';
import { type Canvas, faultRows, warningRows } from './layout/texts.js';
import type { RunState, Step } from './state/run.js';

const OUTPUT_LINES = 8;
/** With more hosts than this, a line for each would scroll the failures off the screen. */
const LONGEST_RECAP = 30;
const COLUMNS = ['ok', 'changed', 'unreachable', 'failed', 'skipped', 'rescued', 'ignored'] as const;
/** If the recap would wrap, any other column is omitted when it is 0 for every host. */
const ALWAYS = ['ok', 'changed', 'failed'];
const CODES: Readonly<Record<Tone, number>> = {
  dim: 2,
  red: 31,
  green: 32,
  yellow: 33,
  blue: 34,
  magenta: 35,
  cyan: 36,
};

/** The summary that stays in the scrollback. Its lines are not wrapped here, so that they can be copied whole. */
export function summaryOf(run: RunState, { now, cwd, columns }: Omit<Canvas, 'rows'>, hasColor: boolean): string {
  const canvas = { now, cwd, columns: Number.POSITIVE_INFINITY, rows: 0 };
  const sections = [
    resumeRows(run),
    warningRows(run, canvas),
    ...failureSections(run, canvas),
    recapRows(run, columns),
    verdictRows(run, now),
  ];
  return textOf(sections, hasColor);
}

/** What stays in the scrollback above a plan's report. */
export function warningsOf(run: RunState, canvas: Canvas, hasColor: boolean): string {
  return textOf([warningRows(run, { ...canvas, columns: Number.POSITIVE_INFINITY })], hasColor);
}

function textOf(sections: readonly Row[][], hasColor: boolean): string {
  const lineOf = (row: Row): string =>
    row
      .map(({ text, tone, isBold }) => {
        const codes = [...(isBold ? [1] : []), ...(tone === undefined ? [] : [CODES[tone]])];
        return hasColor && codes.length > 0 ? `\x1b[${codes.join(';')}m${printable(text)}\x1b[0m` : printable(text);
      })
      .join('');
  return sections
    .filter((rows) => rows.length > 0)
    .map((rows) => `${rows.map(lineOf).join('\n')}\n`)
    .join('\n');
}

function resumeRows({ resume }: RunState): Row[] {
  if (resume === undefined) return [];
  return linesOf(resumeText(resume.finished, Object.entries(resume.next))).map((line) => [dim(line)]);
}

/** Hosts that failed in the same task for the same cause share a section. */
function failureSections({ hosts, archives }: RunState, canvas: Canvas): Row[][] {
  const firsts = [...hosts.values()].flatMap(({ failure }) => failure ?? []);
  const steps = new Set([...archives.failures.queue.map(({ step }) => step), ...firsts]);
  const lastLines = (step: Step): string[] => linesOf(step.output).slice(-OUTPUT_LINES);
  const groups = grouped(steps, (step) =>
    [step.task.name, step.task.position?.line, step.fault?.message, lastLines(step).at(-1)].join('\n'),
  );
  return groups.map((group) => {
    const [step] = group;
    const names = group.map(({ host }) => host.name);
    return [
      [
        { text: `${LOOKS[step.state].mark} ${step.task.name}`, tone: 'red', isBold: true },
        { text: ` · ${step.state} on ${someOf(names)}` },
      ],
      ...[
        ...(step.fault === undefined ? [] : faultRows(step.fault, canvas)),
        ...paragraph(
          lastLines(step)
            .map((line) => `│ ${line.slice(0, 1000)}`)
            .join('\n'),
          canvas.columns,
        ),
      ].map((row) => [{ text: ' ' }, ...row]),
    ];
  });
}

function recapRows({ recap }: RunState, columns: number): Row[] {
  if (recap === undefined) return [];
  const hosts = Object.entries(recap.hosts);
  const isAlone = (counts: Counts): boolean => hosts.length <= LONGEST_RECAP || counts.failed + counts.unreachable > 0;
  const lines = grouped(hosts, ([name, counts]) => (isAlone(counts) ? `host ${name}` : JSON.stringify(counts))).map(
    (group) => ({
      label: `${printable(group[0][0])}${group.length > 1 ? ` +${group.length - 1} more` : ''}`,
      counts: group[0][1],
    }),
  );
  const width = Math.min(
    40,
    lines.reduce((most, { label }) => Math.max(most, widthOf(label)), 0),
  );
  const rowsWith = (shown: readonly (keyof Counts)[]): Row[] =>
    lines.map(
      ({ label, counts }): Row => [
        { text: label, tone: counts.failed + counts.unreachable > 0 ? 'red' : counts.changed > 0 ? 'yellow' : 'green' },
        { text: `${' '.repeat(Math.max(0, width - widthOf(label)))} :` },
        ...shown.map((name) => ({
          text: ` ${name}=${counts[name]}`,
          tone: counts[name] > 0 ? LOOKS[name].tone : ('dim' as const),
        })),
      ],
    );
  const whole = rowsWith(COLUMNS);
  const rows = whole.every((row) => widthOfRow(row) <= columns)
    ? whole
    : rowsWith(COLUMNS.filter((name) => ALWAYS.includes(name) || hosts.some(([, counts]) => counts[name] > 0)));
  return [[{ text: 'PLAY RECAP', isBold: true }], ...rows];
}

/** A run that ended with an error gets no verdict, since the error is printed next. */
function verdictRows({ end, interrupt, hosts, startedAt }: RunState, now: number): Row[] {
  if (end === undefined || (end.fault !== undefined && interrupt === undefined)) return [];
  const time = dim(` · ${duration(now - startedAt)}`);
  if (interrupt !== undefined) return [[{ text: '! Interrupted', tone: 'yellow', isBold: true }, time]];
  const all = counted(hosts.size, 'host');
  if (end.exitCode === 0) return [[{ text: `✓ Finished on ${all}`, tone: 'green', isBold: true }, time]];
  const failed = [...hosts.values()].filter(({ failure }) => failure !== undefined).length;
  return [[{ text: `✗ Failed on ${failed} of ${all}`, tone: 'red', isBold: true }, time]];
}

function grouped<T>(items: Iterable<T>, keyOf: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.get(key)?.push(item) === undefined) groups.set(key, [item]);
  }
  return [...groups.values()];
}
