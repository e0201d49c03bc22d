/** What the engine, preflight and the reports need to know of a module. They read these, and never test its name. */
export interface ModuleTraits {
  /** It never uses `host`, so no connection is opened for it. */
  readonly controllerOnly?: boolean;
  /** It knows only Linux's way to do its job. On another system the task goes to the bridge, or fails and says so. */
  readonly linuxOnly?: boolean;
  /** It runs for the first host alone, as `add_host` and `pause` do. */
  readonly firstHostOnly?: boolean;
  /** It acts only through `host`, and marks its reads `onlyReads`, so a loop may read for several items at once. */
  readonly readsAhead?: boolean;
  /**
   * Under `--plan` it takes its real path, on a host that records changes and runs only what is marked `onlyReads`.
   * Any other module runs in check mode there, and does not see the planned changes.
   */
  readonly plans?: boolean;
  /** What it acts on. Under `--plan`, that becomes unknown if the task cannot be judged. */
  readonly subject?: { readonly kind: 'path' | 'package' | 'service' | 'user' | 'group'; readonly option: string };
  /** It writes objects on a server. Under `--plan`, any may be added if the task cannot be judged. */
  readonly writesObjects?: boolean;
  /** It never changes the host, nor reports a change. */
  readonly neverChanges?: boolean;
  /** Its free-form argument is a command line. */
  readonly runsCommand?: boolean;
  /** Its work is one `host.run`, so under `async` that program is detached on the host. */
  readonly detaches?: boolean;
  /** It waits for something outside the run, which may change the host although the module reports no change. */
  readonly waits?: boolean;
  /** It gathers the host's facts, and changes nothing. */
  readonly gathersFacts?: boolean;
  /** Matches the names of the few facts that it returns. */
  readonly factNames?: RegExp;
  readonly installsPackages?: boolean;
  /** It defines variables: one for each of its `arguments`, as `set_fact` does, or those of a `file`. */
  readonly setsVariables?: 'arguments' | 'file';
  /** It adds `hosts` to the inventory, or puts its own host into `groups`. */
  readonly changesInventory?: 'hosts' | 'groups';
  /** What the output shows in place of the whole result: its `message`, as for `debug`, or a command's `stdout`. */
  readonly shows?: 'message' | 'stdout';
  /** The file that it reads on the controller. */
  readonly controllerFile?: ControllerFile;
  /** It may leave files that its arguments do not name, as a build or a checkout does. */
  readonly mayCreateFiles?: boolean;
  /** Its `dest` is on the controller, wherever the task runs. */
  readonly writesOnController?: boolean;
  /** An option that holds conditions, which are evaluated in order until one is false. */
  readonly conditionsOption?: string;
  /** An option that holds an expression which may be undefined without failing the task. */
  readonly lenientOption?: string;
  /** An option whose keys name variables that the module renders, if they are defined. */
  readonly variablesOption?: string;
}

export interface ControllerFile {
  /** The directory of a role in which it is looked for. */
  readonly folder: 'files' | 'templates' | 'vars';
  /** The option that names it. For a module that `runsCommand`, the first word does. */
  readonly option: string;
}
