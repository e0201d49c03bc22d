import { TsibleError } from '../../errors/index.js';
import type { Warn } from '../../files/index.js';
import { type Inventory, type InventoryHost, type Slice, sliceOf } from '../../inventory/index.js';
import { isRestrictedName, type OtherSlices } from '../../vars/index.js';

/** The hosts that `--slice` assigns to this run, and what a template may read about the others. */
export class SliceHosts implements OtherSlices {
  /** The variables that tasks register or set. */
  setByTasks: ReadonlySet<string> = new Set();
  /** Whether the running play has set `tsible_slices: each`. */
  appliesToEachSlice = false;
  #otherSlices: ReadonlySet<string> = new Set();

  constructor(
    private readonly slice: Slice,
    private readonly warn: Warn,
  ) {}

  /**
   * Assigns the inventory's hosts to slices. A host that a play adds later is known only to this slice, and stays in
   * it.
   */
  assign({ hosts }: Inventory): void {
    this.#otherSlices = new Set(
      [...hosts.keys()].filter((name) => sliceOf(name, this.slice.count) !== this.slice.index),
    );
  }

  /** The implicit localhost, which no inventory lists, is in the first slice. */
  has(host: InventoryHost, { hosts }: Inventory): boolean {
    return hosts.has(host.name) ? !this.isInOtherSlice(host.name) : this.slice.index === 1;
  }

  isInOtherSlice(host: string): boolean {
    return this.#otherSlices.has(host);
  }

  /** The first of these hosts in each slice. */
  firstOfEachSlice(hosts: readonly InventoryHost[]): InventoryHost[] {
    const firsts = new Map<number, InventoryHost>();
    for (const host of hosts) {
      const index = host.implicit ? 1 : sliceOf(host.name, this.slice.count);
      if (!firsts.has(index)) firsts.set(index, host);
    }
    return [...firsts.values()];
  }

  /** Fails on a read of another slice's fact or result, because a `default` would otherwise replace the real value. */
  checkRead(name: string, isMissing: boolean): void {
    const isFact = isMissing && name.startsWith('ansible_') && !isRestrictedName(name);
    if (!isFact && !this.setByTasks.has(name)) return;
    const message = `'${name}' is read from a host of another slice, whose facts and results this slice does not have.`;
    if (this.appliesToEachSlice) this.warn(message);
    else throw new TsibleError('slice-unsafe', message, { hint: 'Run it without --slice, or share a fact cache.' });
  }
}
