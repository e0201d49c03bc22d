import { cut, duration, printable, widthOf } from '../../terminal/text.js';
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

export type ListItem = Host | Step | TaskRecord;

const STRAGGLER_MS = 2000;
/** The width of a host's row without its name and its note. */
const HOST_COLUMNS = 27;

export const stepOf = (entry: Host | Step): Step | undefined => (entry.kind === 'host' ? shownStep(entry) : entry);

export function nameOf(entry: ListItem): string {
  return entry.kind === 'task' ? entry.task.name : entry.kind === 'host' ? entry.name : entry.host.name;
}

export function stateOf(entry: ListItem, now: number): State {
  if (entry.kind !== 'task') return stateAt(stepOf(entry), now);
  if (unfinishedOf(entry) > 0) return 'running';
  return STATES.find((state) => entry.counts[state] > 0) ?? 'skipped';
}

/** True for a host that finished an earlier play or batch without failing, and is not in the current one. */
export const isIdle = (entry: ListItem, run: RunState): boolean =>
  entry.kind === 'host' && entry.play !== run.play && entry.failure === undefined;

/**
 * Sorts failures first, then the hosts that have been running longest. The rest are sorted by state, unless all are
 * visible: then they keep their order, so that quick tasks do not shuffle the rows.
 */
export function byUrgency(
  entries: Iterable<Host | Step>,
  run: RunState,
  now: number,
  areAllInSight: boolean,
): ListItem[] {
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
  return ([] as ListItem[]).concat(...ranks);
}

/** The rows of the visible entries. */
export function entryRows(
  entries: readonly ListItem[],
  selected: ListItem | undefined,
  run: RunState,
  canvas: Canvas,
): Row[] {
  const most = Math.floor(canvas.columns * 0.3);
  const names = shortened(entries, most);
  const nameWidth = Math.min(most, Math.max(6, ...names.map((name) => widthOf(name))));
  return entries.map((entry, index) => {
    const state = stateOf(entry, canvas.now);
    const isSelected = entry === selected;
    const tone = isIdle(entry, run) ? 'dim' : LOOKS[state].tone;
    const start = [
      { text: isSelected ? ' › ' : '   ', tone: 'cyan' as const, isBold: true },
      { text: `${markOf(state, canvas.now)} `, tone },
    ];
    const name = {
      text: names[index] ?? '',
      isBold: isSelected,
      tone: tone === 'dim' && !isSelected ? tone : undefined,
    };
    if (entry.kind === 'task') return [...start, { ...name, width: 'rest' }, ...taskCells(entry, canvas)];
    const named = [
      ...start,
      { ...name, width: nameWidth, isCutInMiddle: true },
      { text: `  ${state.padEnd(12)}`, tone },
    ];
    const step = stepOf(entry);
    const room = canvas.columns - nameWidth - HOST_COLUMNS;
    if (step === undefined || room < -2) return named;
    const ms = timeOf(step, canvas.now);
    const isElsewhere = entry.kind === 'host' && step.record !== run.tasks.at(-1);
    const note = room < 6 ? [] : (progressCells(step, state, canvas, room) ?? noteCells(step, isElsewhere, room));
    return [...named, dim(`${(ms === undefined ? '' : duration(ms)).padStart(6)}  `), ...note];
  });
}

/** If host names are too long and share one domain, the domain is removed. */
function shortened(entries: readonly ListItem[], columns: number): string[] {
  const names = entries.map((entry) => printable(nameOf(entry)));
  const domain = entries[0]?.kind === 'task' ? undefined : /\..*[a-z]$/.exec(names[0] ?? '')?.[0];
  if (domain === undefined || names.every((name) => widthOf(name) <= columns)) return names;
  return names.every((name) => name.endsWith(domain))
    ? names.map((name) => `${name.slice(0, -domain.length)}…`)
    : names;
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

const rest = (text: string, tone?: Cell['tone']): Cell => ({ text, tone, width: 'rest' });

function progressCells({ retry, transfer }: Step, state: State, { now }: Canvas, room: number): Row | undefined {
  if (state === 'retrying' && retry !== undefined)
    return [rest(`attempt ${retry.attempt + 1} in ${Math.ceil((retry.at - now) / 1000)}s · ${retry.reason}`)];
  if (state !== 'transferring' || transfer === undefined) return undefined;
  const { direction, bytes, totalBytes } = transfer;
  const arrow = direction === 'upload' ? '↑' : '↓';
  if (!totalBytes) return [rest(`${arrow} ${size(bytes)}`)];
  const figures = `${Math.floor((100 * bytes) / totalBytes)}% ${arrow} ${size(bytes)} of ${size(totalBytes)}`;
  return room < 40 ? [rest(figures)] : [...bar(bytes / totalBytes, 12, 'cyan'), rest(` ${figures}`)];
}

/** A step's latest message. It includes the task's name if that differs from the task in the header. */
function noteCells(step: Step, isElsewhere: boolean, room: number): Row {
  const line = latestMessageOf(step).slice(0, 1000).replace(/\s+/g, ' ').trim();
  const note = rest(line, isFailure(step.state) ? 'red' : isActive(step.state) ? undefined : 'dim');
  if (!isElsewhere) return [note];
  if (line === '') return [rest(step.task.name, 'dim')];
  return [dim(`${cut(printable(step.task.name), Math.floor(room * 0.4))} · `), note];
}

/** For a failed program, its last line of output is usually more useful than "non-zero return code". */
function latestMessageOf({ output, fault, message, rc }: Step): string {
  const lastLine = linesOf(output.slice(-2000)).at(-1);
  if (rc !== undefined && lastLine !== undefined) return `rc=${rc} ${lastLine}`;
  return fault?.message ?? (message || (lastLine ?? ''));
}

function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}
