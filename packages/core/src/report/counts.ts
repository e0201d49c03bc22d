import type { HostCounts, RunEvent } from '../events/index.js';

const NONE: HostCounts = { ok: 0, changed: 0, unreachable: 0, failed: 0, skipped: 0, rescued: 0, ignored: 0 };

/** Keeps the recap's counts up to date, for a run that ends with an error before its recap. */
export class RunningCounts {
  #hosts = new Map<string, HostCounts>();

  get hosts(): ReadonlyMap<string, HostCounts> {
    return this.#hosts;
  }

  note(event: RunEvent): void {
    if (event.type === 'recap') this.#hosts = new Map(event.hosts);
    if (event.type === 'included') for (const host of event.hosts) this.#count(host, 'ok');
    if (event.type !== 'task-result') return;
    const { host, status, task, isIgnored, isRescued } = event;
    const changed = event.result.get('changed') === true ? (['changed'] as const) : [];
    if (isIgnored) this.#count(host, 'ok', 'ignored', ...changed);
    else if (status === 'failed') this.#count(host, isRescued ? 'rescued' : 'failed');
    else if (status === 'unreachable') this.#count(host, status);
    else if (task.kind === 'meta') return;
    else if (status === 'skipped') this.#count(host, status);
    else if (task.kind !== 'include') this.#count(host, 'ok', ...changed);
  }

  #count(host: string, ...names: readonly (keyof HostCounts)[]): void {
    const counts = { ...(this.#hosts.get(host) ?? NONE) };
    for (const name of names) counts[name]++;
    this.#hosts.set(host, counts);
  }
}
