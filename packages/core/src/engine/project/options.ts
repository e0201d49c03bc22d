import type { Settings } from '../../config/index.js';
import type { TsibleError } from '../../errors/index.js';
import type { EventListener } from '../../events/index.js';
import type { VaultSecret } from '../../files/index.js';
import type { UnknownHostKey } from '../../host/index.js';
import type { Slice } from '../../inventory/index.js';
import type { Module } from '../../module/index.js';
import type { Secrets } from '../../secrets/index.js';
import type { Filter, Lookup } from '../../template/index.js';
import type { Dict, Raw } from '../../values/index.js';

export interface PromptOptions {
  readonly kind: 'password' | 'passphrase' | 'variable' | 'pause' | 'step' | 'debugger';
  readonly echo: boolean;
}

/** How a run prompts the operator. */
export interface Prompts {
  /** Resolves to undefined if there is nobody to answer. */
  ask(question: string, options: PromptOptions): Promise<string | undefined>;
  readonly confirmHostKey: ((key: UnknownHostKey) => Promise<boolean>) | undefined;
}

/** The user's plugins, in addition to those that tsible ships. */
export interface OwnPlugins {
  readonly modules: readonly Module[];
  readonly filters: readonly Filter[];
  readonly lookups: readonly Lookup[];
}

/** All that a project takes from outside. Nothing is read from the process itself. */
export interface ProjectOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly settings: Settings;
  readonly modules: readonly Module[];
  readonly plugins: OwnPlugins;
  /** Loads the user's plugins from the directory of a playbook or role. */
  pluginsOf(directory: string): Promise<OwnPlugins>;
  /** Registers something to close when the caller has finished with the project. */
  atEnd(close: () => Promise<void>): void;
  /** Events are not yet masked: the run adds to `secrets` as it meets them, and the caller applies `maskEvent`. */
  readonly onEvent: EventListener;
  readonly secrets: Secrets;
  /** Aborting it kills whatever is running. */
  readonly signal: AbortSignal;
  readonly prompts: Prompts;
  /** Folders of roles that are searched after the user's own. */
  readonly shippedRoles?: readonly string[] | undefined;
  /** The playbooks that will be loaded. An inventory plugin may be in their directory. */
  readonly playbooks?: readonly string[] | undefined;
  /** As `-i` takes them, or the content of a YAML inventory; the `inventory` setting by default. */
  readonly inventory?: readonly (string | Dict)[] | undefined;
  /** As `-e` takes them: `key=value`, YAML or JSON, or `@file`; or variables that are already parsed. */
  readonly extraVars?: readonly (string | Dict<Raw>)[] | undefined;
  /** As `--vault-id` takes them. */
  readonly vaultIds?: readonly string[] | undefined;
  readonly vaultSecrets?: readonly VaultSecret[] | undefined;
  readonly limit?: string | undefined;
  readonly slice?: Slice | undefined;
  readonly tags?: readonly string[] | undefined;
  readonly skipTags?: readonly string[] | undefined;
  /** Forget the cached facts of the inventory's hosts, and what inventory plugins have cached. */
  readonly flushCache?: boolean | undefined;
  /** Lookups that would run a program, write a file or use the network fail instead. */
  readonly isInert?: boolean | undefined;
  /**
   * Receives each setting or plugin that would stop a run, for a caller such as preflight. By default the first is
   * thrown.
   */
  readonly onRefusal?: ((error: TsibleError) => void) | undefined;
  /** Whether tasks will be run. Python then starts early, and a task that may never run can lack its module. */
  readonly willRun?: boolean | undefined;
  /** The project is opened for `planPlaybooks`, and writes nothing on the controller. */
  readonly isPlan?: boolean | undefined;
  readonly checkMode?: boolean | undefined;
  readonly diffMode?: boolean | undefined;
}
