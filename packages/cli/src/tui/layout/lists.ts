import { duration, printable, widthOf } from '../../terminal/text.js';
import {
  type Host,
  isActive,
  isFailure,
  type RunState,
  type State,
  type Step,
  shownStep,
  type TaskRecord,
  unfinishedOf,
} from '../state/run.js';
import { bar, type Cell, dim, linesOf, type Row, widthOfRow } from './row.js';
import { LOOKS, markOf, STATES, stateAt, tally, timeOf } from './states.js';
import type { Canvas } from './texts.js';

export type Entry = Host | Step | TaskRecord;

const STRAGGLER_MS = 2000;

export const stepOf = (entry: Host | Step): Step | undefined => (entry.kind === 'host' ? shownStep(entry) : entry);

export function nameOf(entry: Entry): string {
  return entry.kind === 'task' ? entry.task.name : entry.kind === 'host' ? entry.name : entry.host.name;
}

export function stateOf(entry: Entry, now: number): State {
  if (entry.kind !== 'task') return stateAt(stepOf(entry), now);
  if (unfinishedOf(entry) > 0) return 'running';
  return STATES.find((state) => entry.counts[state] > 0) ?? 'skipped';
}

/** A host that an earlier play, or an earlier batch, has left in good order. */
export const isIdle = (entry: Entry, run: RunState): boolean =>
  entry.kind === 'host' && entry.play !== run.play && entry.failure === undefined;

/**
 * Failures first, then the hosts that have been at work the longest. The rest go by state, unless all are in sight:
 * then they keep their places, so that quick tasks do not shuffle the rows.
 */
export function byUrgency(entries: Iterable<Host | Step>, run: RunState, now: number, areAllInSight: boolean): Entry[] {
  const ranks: (Host | Step)[][] = Array.from({ length: STATES.length + 1 }, () => []);
  const working = STATES.indexOf('running');
  for (const entry of entries) {
    const step = stepOf(entry);
    const state = step?.state ?? 'waiting';
    const isUrgent = isFailure(state) || (isActive(state) && now - (step?.startedAt ?? now) >= STRAGGLER_MS);
    const ranked = areAllInSight && !isUrgent ? 'waiting' : isActive(state) ? 'running' : state;
    ranks[isIdle(entry, run) ? STATES.length : STATES.indexOf(ranked)]?.push(entry);
  }
  ranks[working]?.sort((a, b) => (stepOf(a)?.startedAt ?? 0) - (stepOf(b)?.startedAt ?? 0));
  return ([] as Entry[]).concat(...ranks);
}

/** The rows of the entries that are in sight. */
export function entryRows(
  entries: readonly Entry[],
  selected: Entry | undefined,
  run: RunState,
  canvas: Canvas,
): Row[] {
  const longest = Math.max(0, ...entries.map((entry) => widthOf(printable(nameOf(entry)))));
  const nameWidth = Math.min(Math.max(longest, 6), Math.floor(canvas.columns * 0.3));
  return entries.map((entry) => {
    const state = stateOf(entry, canvas.now);
    const isSelected = entry === selected;
    const tone = isIdle(entry, run) ? 'dim' : LOOKS[state].tone;
    const start = [
      { text: isSelected ? '›' : ' ', isBold: true },
      { text: `${markOf(state, canvas.now)} `, tone },
    ];
    const name = { text: nameOf(entry), isBold: isSelected, tone: tone === 'dim' && !isSelected ? tone : undefined };
    if (entry.kind === 'task') return [...start, { ...name, width: 'rest' }, ...taskCells(entry, canvas)];
    const step = stepOf(entry);
    const ms = step && timeOf(step, canvas.now);
    const time = (ms === undefined ? '' : duration(ms)).padStart(6);
    return [
      ...start,
      { ...name, width: nameWidth, isCutInMiddle: true },
      { text: `  ${state.padEnd(12)}`, tone },
      ...(canvas.columns < nameWidth + 24 ? [] : [dim(`${time}  `)]),
      ...(step === undefined || canvas.columns < nameWidth + 32
        ? []
        : noteCells(
            step,
            state,
            entry.kind === 'host' && step.record !== run.tasks.at(-1),
            canvas,
            canvas.columns - nameWidth - 26,
          )),
    ];
  });
}

function taskCells(record: TaskRecord, { columns, now }: Canvas): Row {
  const worded = tally(record.counts, true).flat();
  const counts = widthOfRow(worded) <= columns / 2 ? worded : tally(record.counts, false).flat();
  return [
    { text: '  ' },
    ...(widthOfRow(counts) <= columns / 2 ? counts : []),
    dim(`${taskTime(record, now).padStart(6)} `),
  ];
}

export function taskTime(record: TaskRecord, now: number): string {
  return duration((unfinishedOf(record) > 0 ? now : record.endedAt) - record.startedAt);
}

/** The last word from a step. It names its task where that is not the one in the header. */
function noteCells(step: Step, state: State, isElsewhere: boolean, { now }: Canvas, room: number): Row {
  const rest = (text: string, tone?: Cell['tone']): Cell => ({ text, tone, width: 'rest' });
  const { retry, transfer, fault } = step;
  if (state === 'retrying' && retry !== undefined)
    return [rest(`attempt ${retry.attempt + 1} in ${Math.ceil((retry.at - now) / 1000)}s · ${retry.reason}`)];
  if (state === 'transferring' && transfer !== undefined) {
    const { direction, bytes, totalBytes } = transfer;
    const arrow = direction === 'upload' ? '↑' : '↓';
    if (!totalBytes) return [rest(`${arrow} ${size(bytes)}`)];
    const figures = `${Math.floor((100 * bytes) / totalBytes)}% ${arrow} ${size(bytes)} of ${size(totalBytes)}`;
    return room < 40 ? [rest(figures)] : [...bar(bytes / totalBytes, 12, 'cyan'), rest(` ${figures}`)];
  }
  const said = fault?.message ?? (step.message || linesOf(step.output.slice(-2000)).at(-1) || '');
  const line = said.slice(0, 1000).replace(/\s+/g, ' ').trim();
  const task = isElsewhere
    ? [
        {
          ...dim(step.task.name),
          width: Math.min(widthOf(printable(step.task.name)), line === '' ? room : Math.floor(room * 0.4)),
        },
        dim(line === '' ? '' : ' · '),
      ]
    : [];
  return [...task, rest(line, isFailure(state) ? 'red' : isActive(state) ? undefined : 'dim')];
}

function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}
