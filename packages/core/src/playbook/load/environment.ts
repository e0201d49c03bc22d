import type { Settings } from '../../config/index.js';
import type { Position } from '../../errors/index.js';
import type { Loader, Warn } from '../../files/index.js';
import type { EnvironmentVariables } from '../../text/index.js';
import type { Raw, Value } from '../../values/index.js';
import type { Collections } from '../collections.js';
import type { Context, Leaf, PlayHead } from '../model.js';

/** What loading needs to know of the modules that exist. */
export interface ModuleCatalogue {
  find(name: string): { readonly freeForm?: string | undefined } | undefined;
  names(): Iterable<string>;
}

export interface LoadEnvironment {
  readonly cwd: string;
  /** The controller's environment variables, which paths may name. */
  readonly processEnv: EnvironmentVariables;
  readonly settings: Settings;
  readonly loader: Loader;
  readonly collections: Collections;
  readonly modules: ModuleCatalogue;
  /** False when listing tasks, which does not need their modules or lookups to exist. */
  readonly requireModules: boolean;
  /** The playbook is loaded to be run, and not only checked. */
  readonly willRun?: boolean | undefined;
  /** The directories of tsible's own roles, searched after all of the user's. */
  readonly shippedRoles: readonly string[];
  readonly warn: Warn;
  /** Reports a form that only older Ansible ran. */
  readonly deprecated: Warn;
  /**
   * If given, it receives each error, and loading continues without the faulty part. `entry` is the task, if the part
   * is one.
   */
  recover?(error: unknown, play?: PlayHead, entry?: Raw): void;
  lookupNames(): Iterable<string>;
  hasLookup(name: string): Promise<boolean>;
  /** Throws unless the module is native, the project's own, or available through the bridge. */
  checkModule(name: string, collections: readonly string[], position: Position | undefined): Promise<unknown>;
  /** Called with the folder of each playbook and role, before its tasks are read: it may hold plugins. */
  addPluginOwner(directory: string, kind: 'playbook' | 'role'): Promise<void>;
  /** Renders with the variables that need no host, as the names in imports are. */
  renderStatic(raw: Raw, play: PlayHead, context: Context): Promise<Value>;
}

/** The play that is being loaded or, for a dynamic include, run. */
export interface Loading {
  readonly env: LoadEnvironment;
  readonly play: PlayHead;
  /**
   * While the play's `roles` are loaded, collects the handlers of the roles that they import. These come after the
   * play's own handlers.
   */
  readonly importedHandlers?: Leaf[][];
}
