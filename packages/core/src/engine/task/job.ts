import type { TaskInfo } from '../../events/index.js';
import type { ConnectionSettings, Host } from '../../host/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Signature } from '../../module/index.js';
import type { Condition, Leaf } from '../../playbook/index.js';
import type { Dict, Raw } from '../../values/index.js';
import type { Evaluator } from './evaluator.js';
import type { TaskOutcome } from './outcome.js';
import type { TaskRuntime } from './runtime.js';

/** One task on one host. */
export interface Job {
  readonly runtime: TaskRuntime;
  readonly leaf: Leaf;
  readonly host: InventoryHost;
  readonly info: TaskInfo;
  /** The task's module, if it can be resolved without the bridge. */
  readonly module: Signature | undefined;
  readonly startedAt: number;
  /** This host runs the task on behalf of all hosts, as under `run_once`. */
  readonly isShared: boolean;
  /** The result was replayed from the journal, so no event is emitted. */
  readonly isReplayed: boolean;
  roundTrips: number;
  /** The highest number of attempts that any item needed. */
  attempts: number;
  /** The connection to the job's own host. Set once an item without `delegate_to` has used it. */
  ownConnection?: ConnectionSettings;
  /** The connections through which the job may have changed a host. Undefined if it changed nothing. */
  changedConnections?: Map<string, ConnectionSettings>;
  /** The program that the loop's last item ran. */
  lastProgram?: string | undefined;
  /** Set after the first diagnosis, because only one failed item is diagnosed. */
  isDiagnosed?: boolean;
  /** Whether any item has changed the inventory. */
  hasChangedInventory?: boolean;
  /** Whether any item ran through the Python bridge. */
  isBridged: boolean;
  /** Set under `--plan`. */
  plan?: JobPlan;
}

/** Where and how a module runs. */
export interface ModuleAccess {
  readonly host: Host;
  readonly checkMode: boolean;
  readonly diffMode: boolean;
}

/** The points at which `--plan` takes part in a job. `plan` implements it. */
export interface JobPlan {
  /** Starts an item, and evaluates its `when`. An unknown condition counts as true. */
  firstFalse(item: Item): Promise<Condition | undefined>;
  /** Keeps a module from changing the host. */
  accessFor(
    call: ModuleAccess & { readonly item: Item; readonly connection: ConnectionSettings },
    module: Signature,
  ): ModuleAccess;
  /** Ends an item that was not skipped, and turns what it gave into what is known of it. */
  settle(item: Item, outcome: TaskOutcome): Promise<TaskOutcome>;
}

/** A loop item, or the whole of a task that has no loop. */
export interface Item {
  readonly job: Job;
  readonly evaluator: Evaluator;
  /**
   * The evaluator without `connectionFallbacks`. The connection is resolved from this one, so that fallbacks cannot
   * override settings.
   */
  readonly connectionEvaluator: Evaluator;
  /** Results and facts from the job so far. Later items and conditions see them before they are committed. */
  readonly uncommittedVars: Dict<Raw>;
  readonly loopVars: Dict;
  /** Returns the module's outcome for this item if it was read ahead, together with other items. */
  readonly readAhead?: (() => Promise<TaskOutcome | undefined>) | undefined;
  /** Arguments that the operator has set in the debugger. */
  readonly argumentEdits?: Dict;
  readonly noLog: boolean;
  readonly delegate: Delegate | undefined;
}

export interface Delegate {
  /** The name as `delegate_to` gave it. All names of localhost resolve to the same host. */
  readonly name: string;
  readonly host: InventoryHost;
  /** The delegate's own variables, from which the connection is made. */
  readonly evaluator: Evaluator;
  /** The address that ssh connects to, if it differs from the delegate's name. */
  readonly address: string | undefined;
  readonly takesFacts: boolean;
}

export function startJob(
  given: Pick<Job, 'runtime' | 'leaf' | 'host' | 'info' | 'module' | 'isShared' | 'isReplayed'>,
): Job {
  // The fields are spelt out because a spread here costs a twentieth of a large run.
  const { runtime, leaf, host, info, module, isShared, isReplayed } = given;
  const startedAt = performance.now();
  return {
    runtime,
    leaf,
    host,
    info,
    module,
    isShared,
    isReplayed,
    startedAt,
    roundTrips: 0,
    attempts: 0,
    isBridged: false,
  };
}
