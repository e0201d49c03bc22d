import { TsibleError } from '../../errors/index.js';
import type { Warn } from '../../files/index.js';
import { type Inventory, type InventoryHost, type Slice, sliceOf } from '../../inventory/index.js';
import { isSteering, type OtherSlices } from '../../vars/index.js';

/** The hosts that `--slice` leaves to this run, and what a template may read of the others. */
export class Share implements OtherSlices {
  /** The variables that tasks register or set. */
  setByTasks: ReadonlySet<string> = new Set();
  /** Whether the running play has said that it means each slice by itself. */
  isEachMeant = false;
  #foreign: ReadonlySet<string> = new Set();

  constructor(
    private readonly slice: Slice,
    private readonly warn: Warn,
  ) {}

  /** Hosts that a play adds later are known to this slice alone, and so stay in it. */
  deal({ hosts }: Inventory): void {
    this.#foreign = new Set([...hosts.keys()].filter((name) => sliceOf(name, this.slice.count) !== this.slice.index));
  }

  /** The implicit localhost, which no inventory lists, is in the first slice. */
  has(host: InventoryHost, { hosts }: Inventory): boolean {
    return hosts.has(host.name) ? !this.isForeign(host.name) : this.slice.index === 1;
  }

  isForeign(host: string): boolean {
    return this.#foreign.has(host);
  }

  /** Of these hosts, the first that each slice has. */
  firstOfEachSlice(hosts: readonly InventoryHost[]): InventoryHost[] {
    const firsts = new Map<number, InventoryHost>();
    for (const host of hosts) {
      const index = host.implicit ? 1 : sliceOf(host.name, this.slice.count);
      if (!firsts.has(index)) firsts.set(index, host);
    }
    return [...firsts.values()];
  }

  /** It fails the task, since a `default` would otherwise stand in for the other host's real value. */
  checkRead(name: string, isMissing: boolean): void {
    const isFact = isMissing && name.startsWith('ansible_') && !isSteering(name);
    if (!isFact && !this.setByTasks.has(name)) return;
    const message = `'${name}' is read from a host of another slice, whose facts and results this slice does not have.`;
    if (this.isEachMeant) this.warn(message);
    else throw new TsibleError('slice-unsafe', message, { hint: 'Run it without --slice, or share a fact cache.' });
  }
}
