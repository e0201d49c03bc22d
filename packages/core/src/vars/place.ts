import type { Settings } from '../config/index.js';
import type { Inventory, InventoryHost, VariableFiles } from '../inventory/index.js';
import type { Context, PlayHead } from '../playbook/index.js';
import type { Dict, Raw } from '../values/index.js';
import type { HostStore } from './host-store.js';

/** The command-line options that playbooks can read as variables. */
export interface RunChoices {
  readonly checkMode: boolean;
  readonly isPlan?: boolean;
  readonly diffMode: boolean;
  readonly limit: string | undefined;
  readonly tags: readonly string[];
  readonly skipTags: readonly string[];
}

/** What variables need to know of `--slice`. */
export interface OtherSlices {
  /** Whether a host belongs to this run's slice. */
  has(host: InventoryHost, inventory: Inventory): boolean;
  /** Called for each variable that is read from a host of another slice. It throws if the value would be wrong. */
  checkRead(name: string, isMissing: boolean): void;
}

/** The sources of variables that last for a whole run. */
export interface RunSources {
  readonly settings: Settings;
  readonly choices: RunChoices;
  readonly extraVars: Dict<Raw>;
  readonly inventory: Inventory;
  readonly inventorySources: readonly string[];
  readonly inventoryDirectories: readonly string[];
  readonly variableFiles: VariableFiles;
  /** The Python that Ansible is installed in, if it is. */
  controllerPython(): string | undefined;
  store(host: string): HostStore;
  hostvars(directory: string | undefined): Dict<Raw>;
}

/** The hosts of a running play. Each list is replaced, never mutated, when a host leaves. */
export interface PlayProgress {
  readonly name: string;
  allHosts(): string[];
  liveHosts(): string[];
  liveBatch(): string[];
  /** The batch's hosts that are neither failed nor unreachable, including those that `meta` has ended. */
  currentHosts(): string[];
  failedHosts(): string[];
}

/** The context of a variable lookup. `hostvars` has no play, and an import has no host. */
export interface Place {
  readonly sources: RunSources;
  /** The playbook's folder, if there is a playbook. */
  readonly directory: string | undefined;
  readonly host?: InventoryHost | undefined;
  readonly play?: PlayHead | undefined;
  readonly progress?: PlayProgress | undefined;
  readonly context?: Context | undefined;
  /** Leaves out `group_vars` and `host_vars`, as the `constructed` plugin does by default. */
  readonly withoutVariableFiles?: boolean | undefined;
  readonly withoutExtraVars?: boolean | undefined;
  readonly varsFiles?: readonly Dict<Raw>[] | undefined;
}
