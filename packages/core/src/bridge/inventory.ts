import type { Loader } from '../files/index.js';
import { Dict, decode, type EncodedValue, encode, type Raw } from '../values/index.js';
import type { Bridge } from './bridge.js';
import type { InventoryListing } from './protocol.js';

/** Reads a source with an inventory plugin. Only text that Ansible read from the user's own file is a template. */
export async function readPythonInventory(
  bridge: Bridge,
  path: string,
  known: InventoryListing<Dict<Raw>>,
  { loader, usesCache }: { readonly loader: Loader; readonly usesCache: boolean },
): Promise<InventoryListing<Dict<Raw>>> {
  const earlier = {
    hosts: known.hosts.map((host) => ({ ...host, vars: encode(host.vars) })),
    groups: known.groups.map((group) => ({ ...group, vars: encode(group.vars) })),
  };
  const { hosts, groups } = await bridge.ask({ operation: 'inventory', arguments: { path, earlier, usesCache } });
  const decoded = <T extends { readonly vars: EncodedValue }>(owner: T): Omit<T, 'vars'> & { vars: Dict<Raw> } => {
    const vars = decode(owner.vars, { trust: (data) => loader.trust(data) });
    return { ...owner, vars: vars instanceof Dict ? vars : new Dict() };
  };
  return { hosts: hosts.map(decoded), groups: groups.map(decoded) };
}
