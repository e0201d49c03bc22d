import type {
  BackgroundEntry,
  BegunEntry,
  EndedEntry,
  HostEntry,
  ItemEntry,
  JournalEntry,
  PendingHandlersEntry,
} from './entries.js';
import { retryPoint } from './retry-point.js';

/** The part of one host's journal that a resume keeps. */
export interface History {
  /** The entries before the task at which the host resumes, in order. */
  readonly finished: readonly (EndedEntry | PendingHandlersEntry | HostEntry)[];
  /** The finished items of the task at which it resumes. */
  readonly items: readonly ItemEntry[];
  /** Modules that had begun, and never reported back. */
  readonly unknown: readonly BegunEntry[];
  readonly lostJobs: readonly BackgroundEntry[];
  /** Items that format 1 cannot tell from an equal one that failed. */
  readonly ambiguousItems: readonly ItemEntry[];
  /** The failed task, and the `rescue` and `always` tasks after it. Empty if the host resumes from an earlier task. */
  readonly dropped: readonly EndedEntry[];
}

/** `repeatFrom` gives hosts an earlier position to resume from than their failure would. */
export function historiesOf(
  entries: readonly JournalEntry[],
  repeatFrom: ReadonlyMap<string, number> = new Map(),
): Map<string, History> {
  const byHost = new Map<string, JournalEntry[]>();
  for (const entry of entries) {
    if (!byHost.has(entry.host)) byHost.set(entry.host, []);
    byHost.get(entry.host)?.push(entry);
  }
  const points = new Map(Array.from(byHost, ([host, own]) => [host, resumePointOf(own, repeatFrom.get(host))]));
  if (repeatFrom.size > 0) rewindToSharedTasks(entries, byHost, points);
  return new Map(Array.from(byHost, ([host, own]) => [host, historyOf(host, own, points.get(host) ?? KEEP_ALL)]));
}

/** Where a host resumes. */
interface ResumePoint {
  /** How many of its `ended` entries are kept. */
  readonly position: number;
  readonly keepsItems: boolean;
}

const KEEP_ALL: ResumePoint = { position: Number.POSITIVE_INFINITY, keepsItems: true };

function resumePointOf(entries: readonly JournalEntry[], repeatFrom = Number.POSITIVE_INFINITY): ResumePoint {
  const clearedAt = entries.findLastIndex(({ kind }) => kind === 'cleared') + 1;
  const stop = entries.findIndex((entry, at) => at >= clearedAt && takesHostOut(entry));
  const ended = endedIn(entries);
  const stoppedAt = stop === -1 ? ended.length : endedIn(entries.slice(0, stop)).length;
  const point = entries[stop]?.kind === 'ended' ? retryPoint(ended, stoppedAt) : stoppedAt;
  const position = Math.max(point, endedIn(entries.slice(0, clearedAt)).length);
  return repeatFrom <= position ? { position: repeatFrom, keepsItems: false } : { position, keepsItems: true };
}

function takesHostOut(entry: JournalEntry): boolean {
  return entry.kind === 'stopped' || (entry.kind === 'ended' && (entry.failure ?? 'rescued') !== 'rescued');
}

/** If a task that one host ran for all is repeated, all other hosts go back to that task too. */
function rewindToSharedTasks(
  entries: readonly JournalEntry[],
  byHost: ReadonlyMap<string, readonly JournalEntry[]>,
  points: Map<string, ResumePoint>,
): void {
  const ended = endedIn(entries);
  const positions = new Map<string, number>();
  const places = ended.map(({ host }) => positions.set(host, (positions.get(host) ?? -1) + 1).get(host) ?? 0);
  const isDropped = ({ host }: EndedEntry, at: number): boolean =>
    (places[at] ?? 0) >= (points.get(host)?.position ?? 0);
  const first = ended.findIndex((entry, at) => entry.isShared && entry.failure === undefined && isDropped(entry, at));
  if (first === -1) return;
  for (const [at, entry] of [...ended.entries()].slice(first))
    if (!isDropped(entry, at)) points.set(entry.host, resumePointOf(byHost.get(entry.host) ?? [], places[at]));
}

function historyOf(host: string, entries: readonly JournalEntry[], { position, keepsItems }: ResumePoint): History {
  const ended = endedIn(entries);
  const [last, next] = [ended[Math.min(position, ended.length) - 1], ended[position]];
  const limit = next === undefined ? entries.length : entries.indexOf(next);
  const end = entries.slice(0, limit).findLastIndex((entry) => entry === last || entry.kind === 'cleared') + 1;
  const rest = entries.slice(end);
  const unknown = unclosed(rest);
  const notify = [
    ...new Set([...sinceLastFlush(rest).flatMap(handlersNotifiedBy), ...unknown.flatMap((begun) => begun.notify)]),
  ];
  const finished = entries
    .slice(0, end)
    .filter((entry): entry is EndedEntry | PendingHandlersEntry | HostEntry =>
      ['ended', 'owed', 'cleared'].includes(entry.kind),
    );
  const items = keepsItems ? entries.slice(end, limit).filter((entry) => entry.kind === 'item') : [];
  const failedItems = new Set(rest.flatMap((entry) => (entry.kind === 'tried' ? entry.item : [])));
  return {
    finished: notify.length === 0 ? finished : [...finished, { kind: 'owed', host, notify }],
    items,
    ambiguousItems: items.filter(({ item, inputs }) => inputs === undefined && failedItems.has(item)),
    unknown,
    lostJobs: lostJobsIn(entries).filter((job) => job.position < position || (job.position === position && keepsItems)),
    dropped: keepsItems ? ended.slice(position) : [],
  };
}

function endedIn(entries: readonly JournalEntry[]): EndedEntry[] {
  return entries.filter((entry) => entry.kind === 'ended');
}

function unclosed(entries: readonly JournalEntry[]): BegunEntry[] {
  let open: BegunEntry[] = [];
  for (const entry of entries) {
    if (entry.kind === 'begun') open.push(entry);
    if ((entry.kind === 'item' || entry.kind === 'tried') && open.at(-1)?.item === entry.item) open.pop();
    if (entry.kind === 'ended' && entry.failure !== 'fatal')
      open = open.filter(({ step }) => step.id !== entry.step.id);
  }
  return open;
}

function lostJobsIn(entries: readonly JournalEntry[]): BackgroundEntry[] {
  const jobs = entries.filter((entry) => entry.kind === 'background');
  return [...new Map(jobs.map((job) => [job.id, job])).values()].filter(({ state }) => state === 'started');
}

/** The entries since the last complete flush of handlers. A flush is complete if an ordinary task follows a handler. */
function sinceLastFlush(entries: readonly JournalEntry[]): readonly JournalEntry[] {
  const stop = entries.findIndex((entry) => entry.kind === 'stopped' || (entry.kind === 'ended' && entry.failure));
  const ended = endedIn(stop === -1 ? entries : entries.slice(0, stop));
  const lastHandler = ended.findLast(({ isHandler }, at) => isHandler && ended[at + 1] && !ended[at + 1]?.isHandler);
  // A handler may have notified one that is defined before it, which waits for the next flush.
  const ofHandlers = ended.filter(({ isHandler }) => isHandler);
  return lastHandler === undefined ? entries : [...ofHandlers, ...entries.slice(entries.indexOf(lastHandler) + 1)];
}

function handlersNotifiedBy(entry: JournalEntry): readonly string[] {
  if (entry.kind === 'tried' || entry.kind === 'owed') return entry.notify;
  return (entry.kind === 'ended' || entry.kind === 'item') && entry.outcome.isChanged ? entry.outcome.notify : [];
}
