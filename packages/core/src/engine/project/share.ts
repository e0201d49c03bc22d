import type { Warn } from '../../files/index.js';
import { type Inventory, type InventoryHost, isInSlice, type Slice } from '../../inventory/index.js';
import { isSteering, type OtherSlices } from '../../vars/index.js';

/** The hosts that `--slice` leaves to this run, and the warnings about what the others would have brought. */
export class Share implements OtherSlices {
  #foreign: ReadonlySet<string> = new Set();

  constructor(
    private readonly slice: Slice,
    private readonly warn: Warn,
  ) {}

  /** Hosts that a play adds later are known to this slice alone, and so stay in it. */
  deal({ hosts }: Inventory): void {
    this.#foreign = new Set([...hosts.keys()].filter((name) => !isInSlice(name, this.slice)));
  }

  /** The implicit localhost, which no inventory lists, is in the first slice. */
  has(host: InventoryHost, { hosts }: Inventory): boolean {
    return hosts.has(host.name) ? !this.#foreign.has(host.name) : this.slice.index === 1;
  }

  noteMissing(name: string): void {
    if (isSteering(name)) return;
    this.warn(
      `'${name}' is read from a host of another slice, whose facts and registered results this slice does not have. A shared fact cache can supply facts.`,
    );
  }
}
