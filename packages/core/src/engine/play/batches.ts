import { createHash, randomUUID } from 'node:crypto';
import type { InventoryHost } from '../../inventory/index.js';
import { compareText } from '../../values/index.js';
import type { PlaySettings } from './play-settings.js';

export function orderHosts(
  hosts: readonly InventoryHost[],
  order: PlaySettings['order'],
  seed: string = randomUUID(),
): readonly InventoryHost[] {
  switch (order) {
    case 'inventory':
      return hosts;
    case 'reverse_inventory':
      return hosts.toReversed();
    case 'sorted':
      return hosts.toSorted((a, b) => compareText(a.name, b.name));
    case 'reverse_sorted':
      return orderHosts(hosts, 'sorted').toReversed();
    case 'shuffle':
      return hosts
        .map((host) => ({ host, rank: createHash('sha1').update(`${seed} ${host.name}`).digest().readUIntBE(0, 6) }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ host }) => host);
  }
}

/**
 * Applies `serial`. The last size repeats. A percentage is of all the hosts and gives at least one. A size below one
 * takes all that remain.
 */
export function splitIntoBatches<T>(hosts: readonly T[], serial: readonly string[]): T[][] {
  const batches: T[][] = [];
  for (let start = 0; start < hosts.length; ) {
    const written = serial[Math.min(batches.length, serial.length - 1)] ?? '0';
    const number = Number.parseInt(written, 10);
    const size = written.endsWith('%') ? Math.trunc((number / 100) * hosts.length) || 1 : number;
    const end = size > 0 ? start + size : hosts.length;
    batches.push(hosts.slice(start, end));
    start = end;
  }
  return batches;
}
