import type { InventoryHost } from '../../inventory/index.js';
import type { EndedEntry } from './entries.js';

interface HostPosition {
  /** How many tasks it has ended, replayed ones included. */
  count: number;
  /** The position of the last failure that no `rescue` has handled yet. */
  failedAt: number | undefined;
  readonly block: number[];
  readonly rescue: number[];
}

/** Each host's position in its journal, and the positions at which its enclosing blocks began. */
export class Positions {
  readonly #hosts = new Map<string, HostPosition>();

  of(host: string): number {
    return this.#of(host).count;
  }

  /** Counts a task as ended, and returns what its entry says of the blocks around it. */
  advance(host: string, isRescuedFailure: boolean): Pick<EndedEntry, 'blockStart' | 'rescuedAt'> {
    const own = this.#of(host);
    if (isRescuedFailure) own.failedAt = own.count;
    own.count++;
    return { blockStart: own.block[0], rescuedAt: own.rescue.at(-1) };
  }

  async within(section: 'block' | 'rescue', hosts: readonly InventoryHost[], work: () => Promise<void>): Promise<void> {
    const positions = hosts.map(({ name }) => this.#of(name));
    for (const own of positions) {
      // Under `any_errors_fatal`, a host enters a rescue with no failure of its own.
      own[section].push(section === 'rescue' ? (own.failedAt ?? own.count) : own.count);
      if (section === 'rescue') own.failedAt = undefined;
    }
    await work();
    for (const own of positions) own[section].pop();
  }

  #of(host: string): HostPosition {
    const own = this.#hosts.get(host) ?? { count: 0, failedAt: undefined, block: [], rescue: [] };
    this.#hosts.set(host, own);
    return own;
  }
}
