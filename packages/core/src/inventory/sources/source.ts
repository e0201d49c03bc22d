import type { Settings } from '../../config/index.js';
import type { Loader, ProgramOptions, Warn } from '../../files/index.js';
import { parseAddress } from '../../text/index.js';
import { Dict, type Expression, type Raw, type Template, type Value } from '../../values/index.js';
import type { Group, Inventory, InventoryHost } from '../inventory.js';
import { expandRanges } from '../ranges.js';

interface Owner {
  readonly name: string;
  readonly vars: Dict<Raw>;
}

export interface Listing {
  readonly hosts: readonly Owner[];
  readonly groups: readonly (Owner & { readonly hosts: readonly string[]; readonly children: readonly string[] })[];
}

/** The inputs for reading one inventory source. */
export interface SourceContext {
  readonly inventory: Inventory;
  readonly settings: Settings;
  readonly loader: Loader;
  readonly program: ProgramOptions;
  readonly warn: Warn;
  /** The answer has every host and group, with only the variables that this source set. */
  readWithAnsible(path: string, earlier: Listing): Promise<Listing>;
  /** Evaluates an expression of the `constructed` plugin over a host's variables. */
  evaluate(
    code: Expression | Template,
    host: InventoryHost,
    sees: { readonly varsFiles: boolean; readonly extraVars: boolean },
  ): Promise<Value>;
}

/** Adds the hosts that one entry stands for: it may have ranges and a port. */
export function addHosts(inventory: Inventory, entry: string, group: Group, vars: Dict<Raw> = new Dict()): void {
  const { host: pattern, port } = parseAddress(entry);
  for (const name of expandRanges(pattern)) {
    const isNew = !inventory.hosts.has(name);
    const host = inventory.addHost(name, group);
    if (isNew && port !== undefined) inventory.setVariables(host, [['ansible_port', port]]);
    if (vars.size > 0) inventory.setVariables(host, vars);
  }
}
