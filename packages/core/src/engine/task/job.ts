import type { TaskInfo } from '../../events/index.js';
import type { ConnectionSettings } from '../../host/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Signature } from '../../module/index.js';
import type { Leaf } from '../../playbook/index.js';
import type { Dict, Raw } from '../../values/index.js';
import type { Evaluator } from './evaluator.js';
import type { Outcome } from './outcome.js';
import type { TaskRuntime } from './runtime.js';

/** One task on one host. */
export interface Job {
  readonly runtime: TaskRuntime;
  readonly leaf: Leaf;
  readonly host: InventoryHost;
  readonly info: TaskInfo;
  /** Its module, where that is known without asking Ansible. */
  readonly module: Signature | undefined;
  readonly startedAt: number;
  /** This host runs it for all, as under `run_once`. */
  readonly isShared: boolean;
  /** The result was replayed from the journal, so no event is emitted. */
  readonly isReplayed: boolean;
  roundTrips: number;
  /** The most that any of its items took. */
  attempts: number;
  /** The connection to its own host, once an item without `delegate_to` has used it. */
  ownConnection?: ConnectionSettings;
  /** Set once the job may have changed a host: the connections through which it did so. */
  changedConnections?: Map<string, ConnectionSettings>;
  /** The program that the loop's last item ran. */
  lastProgram?: string | undefined;
  /** Only one item's failure is looked into. */
  isDiagnosed?: boolean;
  /** Whether one of its items has changed the inventory. */
  hasChangedInventory?: boolean;
  /** Whether Ansible ran its module, for any item. */
  isBridged: boolean;
}

/** One pass of a job: a loop item, or the whole of a task without a loop. */
export interface Item {
  readonly job: Job;
  readonly evaluator: Evaluator;
  /** The same without the connection's stand-in variables, which must not steer the connection itself. */
  readonly own: Evaluator;
  /** Results and facts from the job so far. Later items and conditions see them before they are committed. */
  readonly fresh: Dict<Raw>;
  readonly loopVars: Dict;
  /** The module's outcome for this item, if that could be had together with others. */
  readonly readAhead?: (() => Promise<Outcome | undefined>) | undefined;
  readonly noLog: boolean;
  readonly delegate: Delegate | undefined;
}

export interface Delegate {
  /** As `delegate_to` gave it. Any name of localhost is the same host. */
  readonly name: string;
  readonly host: InventoryHost;
  /** The delegate's own variables, from which the connection is made. */
  readonly evaluator: Evaluator;
  /** Where ssh connects to, if that is not the delegate's name. */
  readonly address: string | undefined;
  readonly takesFacts: boolean;
}

export function startJob(
  given: Pick<Job, 'runtime' | 'leaf' | 'host' | 'info' | 'module' | 'isShared' | 'isReplayed'>,
): Job {
  return { ...given, startedAt: performance.now(), roundTrips: 0, attempts: 0, isBridged: false };
}
