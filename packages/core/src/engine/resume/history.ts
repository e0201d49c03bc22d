import type { BackgroundJob, Begun, Ended, ItemDone, JournalEntry, Mark, Owed } from './entries.js';
import { retryPoint } from './retry-point.js';

/** What one host has done, as far as it still counts. */
export interface History {
  /** In order, up to the task from which it goes on. */
  readonly finished: readonly (Ended | Owed | Mark)[];
  /** The finished items of that task. */
  readonly items: readonly ItemDone[];
  /** Modules that had begun, and never reported back. */
  readonly unknown: readonly Begun[];
  readonly lostJobs: readonly BackgroundJob[];
  /** A journal of format 1 cannot tell a finished item from an equal one that failed. */
  readonly ambiguousItems: readonly ItemDone[];
  /** The failure, and the tasks of `rescue` and `always` around it. Empty for a host that was sent back further. */
  readonly dropped: readonly Ended[];
}

/** `repeatFrom` names hosts that go back to an earlier position than their failure calls for. */
export function historiesOf(
  entries: readonly JournalEntry[],
  repeatFrom: ReadonlyMap<string, number> = new Map(),
): Map<string, History> {
  const byHost = new Map<string, JournalEntry[]>();
  for (const entry of entries) {
    if (!byHost.has(entry.host)) byHost.set(entry.host, []);
    byHost.get(entry.host)?.push(entry);
  }
  const cuts = new Map(Array.from(byHost, ([host, own]) => [host, cutOf(own, repeatFrom.get(host))]));
  if (repeatFrom.size > 0) cutAtSharedTasks(entries, byHost, cuts);
  return new Map(Array.from(byHost, ([host, own]) => [host, historyOf(host, own, cuts.get(host) ?? NO_CUT)]));
}

/** Where a host's progress ends. */
interface Cut {
  /** How many of its `ended` entries count. */
  readonly position: number;
  readonly keepsItems: boolean;
}

const NO_CUT: Cut = { position: Number.POSITIVE_INFINITY, keepsItems: true };

function cutOf(entries: readonly JournalEntry[], repeatFrom = Number.POSITIVE_INFINITY): Cut {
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

/** A task that one host ran for all cannot be repeated behind the others, so they go back to it too. */
function cutAtSharedTasks(
  entries: readonly JournalEntry[],
  byHost: ReadonlyMap<string, readonly JournalEntry[]>,
  cuts: Map<string, Cut>,
): void {
  const ended = endedIn(entries);
  const positions = new Map<string, number>();
  const places = ended.map(({ host }) => positions.set(host, (positions.get(host) ?? -1) + 1).get(host) ?? 0);
  const isDropped = ({ host }: Ended, at: number): boolean => (places[at] ?? 0) >= (cuts.get(host)?.position ?? 0);
  const first = ended.findIndex((entry, at) => entry.isShared && entry.failure === undefined && isDropped(entry, at));
  if (first === -1) return;
  for (const [at, entry] of [...ended.entries()].slice(first))
    if (!isDropped(entry, at)) cuts.set(entry.host, cutOf(byHost.get(entry.host) ?? [], places[at]));
}

function historyOf(host: string, entries: readonly JournalEntry[], { position, keepsItems }: Cut): History {
  const ended = endedIn(entries);
  const [last, next] = [ended[Math.min(position, ended.length) - 1], ended[position]];
  const limit = next === undefined ? entries.length : entries.indexOf(next);
  const end = entries.slice(0, limit).findLastIndex((entry) => entry === last || entry.kind === 'cleared') + 1;
  const rest = entries.slice(end);
  const unknown = unclosed(rest);
  const notify = [...new Set([...unanswered(rest).flatMap(owedBy), ...unknown.flatMap((begun) => begun.notify)])];
  const finished = entries
    .slice(0, end)
    .filter((entry): entry is Ended | Owed | Mark => ['ended', 'owed', 'cleared'].includes(entry.kind));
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

function endedIn(entries: readonly JournalEntry[]): Ended[] {
  return entries.filter((entry) => entry.kind === 'ended');
}

function unclosed(entries: readonly JournalEntry[]): Begun[] {
  let open: Begun[] = [];
  for (const entry of entries) {
    if (entry.kind === 'begun') open.push(entry);
    if ((entry.kind === 'item' || entry.kind === 'tried') && open.at(-1)?.item === entry.item) open.pop();
    if (entry.kind === 'ended' && entry.failure !== 'fatal')
      open = open.filter(({ step }) => step.id !== entry.step.id);
  }
  return open;
}

function lostJobsIn(entries: readonly JournalEntry[]): BackgroundJob[] {
  const jobs = entries.filter((entry) => entry.kind === 'background');
  return [...new Map(jobs.map((job) => [job.id, job])).values()].filter(({ state }) => state === 'started');
}

/** The entries since the host's handlers were last flushed in full, which a task that follows a handler shows. */
function unanswered(entries: readonly JournalEntry[]): readonly JournalEntry[] {
  const stop = entries.findIndex((entry) => entry.kind === 'stopped' || (entry.kind === 'ended' && entry.failure));
  const ended = endedIn(stop === -1 ? entries : entries.slice(0, stop));
  const lastHandler = ended.findLast(({ isHandler }, at) => isHandler && ended[at + 1] && !ended[at + 1]?.isHandler);
  // A handler may have notified one that is defined before it, which waits for the next flush.
  const ofHandlers = ended.filter(({ isHandler }) => isHandler);
  return lastHandler === undefined ? entries : [...ofHandlers, ...entries.slice(entries.indexOf(lastHandler) + 1)];
}

function owedBy(entry: JournalEntry): readonly string[] {
  if (entry.kind === 'tried' || entry.kind === 'owed') return entry.notify;
  return (entry.kind === 'ended' || entry.kind === 'item') && entry.outcome.isChanged ? entry.outcome.notify : [];
}
