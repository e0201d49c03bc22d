import type { Begun, Ended, Entry, ItemDone, Mark, Owed } from './entries.js';

/** What one host has done, as far as it still counts. */
export interface History {
  /** In order, up to its first unfinished task. */
  readonly finished: readonly (Ended | Owed | Mark)[];
  /** Of that task. */
  readonly items: readonly ItemDone[];
  readonly unknown: readonly Begun[];
  /** Whether tasks ran after its failure, as those of `always` do. They belong to that failure, and do not count. */
  readonly hadCleanUp: boolean;
}

export function historiesOf(entries: readonly Entry[]): Map<string, History> {
  const byHost = new Map<string, Entry[]>();
  for (const entry of entries) {
    if (!byHost.has(entry.host)) byHost.set(entry.host, []);
    byHost.get(entry.host)?.push(entry);
  }
  return new Map(Array.from(byHost, ([host, own]) => [host, historyOf(host, own)]));
}

function historyOf(host: string, entries: readonly Entry[]): History {
  const stop = stopOf(entries);
  const end = entries.slice(0, stop).findLastIndex(({ kind }) => kind === 'ended' || kind === 'cleared') + 1;
  const rest = entries.slice(end);
  const items = entries.slice(end, stop).filter((entry) => entry.kind === 'item');
  const unknown = unclosed(rest);
  const notify = [...new Set([...rest.flatMap(owedBy), ...unknown.flatMap((begun) => begun.notify)])];
  const finished = entries
    .slice(0, end)
    .filter(
      (entry): entry is Ended | Owed | Mark =>
        entry.kind === 'ended' || entry.kind === 'owed' || entry.kind === 'cleared',
    );
  return {
    finished: notify.length === 0 ? finished : [...finished, { kind: 'owed', host, notify }],
    items,
    unknown,
    hadCleanUp: rest.some(
      (entry) => entry.kind === 'ended' && entry.failure === undefined && entry.outcome.status !== 'skipped',
    ),
  };
}

/** Where the host's progress ends: at the failure that took it out of the run. */
function stopOf(entries: readonly Entry[]): number {
  const failureOf = (entry: Entry | undefined): Ended['failure'] =>
    entry?.kind === 'ended' ? entry.failure : undefined;
  const from = entries.findLastIndex(({ kind }) => kind === 'cleared') + 1;
  const stop = entries.findIndex(
    (entry, at) => at >= from && (entry.kind === 'stopped' || (failureOf(entry) ?? 'rescued') !== 'rescued'),
  );
  if (stop === -1) return entries.length;
  const cause = entries.slice(0, stop).findLastIndex((entry) => failureOf(entry) === 'rescued');
  return failureOf(entries[stop]) === 'rethrown' && cause >= from ? cause : stop;
}

function unclosed(entries: readonly Entry[]): Begun[] {
  let open: Begun[] = [];
  for (const entry of entries) {
    if (entry.kind === 'begun') open.push(entry);
    if ((entry.kind === 'item' || entry.kind === 'tried') && open.at(-1)?.item === entry.item) open.pop();
    if (entry.kind === 'ended' && entry.failure !== 'fatal')
      open = open.filter(({ step }) => step.id !== entry.step.id);
  }
  return open;
}

function owedBy(entry: Entry): readonly string[] {
  if (entry.kind === 'tried' || entry.kind === 'owed') return entry.notify;
  return (entry.kind === 'ended' || entry.kind === 'item') && entry.outcome.isChanged ? entry.outcome.notify : [];
}
