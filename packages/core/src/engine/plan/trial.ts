import type { PlannedMachine, TaskFindings } from '../../host/index.js';
import type { Signature } from '../../module/index.js';
import { type PlannedTask, repr } from '../../values/index.js';
import type { Call } from '../task/call.js';
import type { Item } from '../task/job.js';
import type { Machines } from './machines.js';
import type { Reach } from './reach.js';
import type { Reader } from './reader.js';

/** What is gathered while one loop item, or a task without a loop, is tried. */
export interface Trial {
  readonly task: PlannedTask;
  readonly reader: Reader;
  readonly machines: Machines;
  /** With the item's own conditions. */
  reach: Reach;
  /** Undefined if the arguments could not be rendered, or the item was read ahead. */
  call?: Call;
  /** The innermost module that ran. */
  module?: Signature;
  machine?: PlannedMachine;
  /**
   * How the module ran: against the plan, in check mode against the real host, or for real because the task has
   * `check_mode: false`.
   */
  mode?: 'planned' | 'checked' | 'real';
  findings?: TaskFindings;
  /** The task has `check_mode: true`, so that a run would change nothing either. */
  hasCheckModeTrue?: boolean;
  /** The task has `no_log` or `diff: false`. */
  isHidden?: boolean;
  isAsync?: boolean;
  /** The task has `ignore_errors` or `failed_when`, or is in a block with a `rescue`. */
  expectsFailure?: boolean;
  /** It saw only the real host, on a machine that has planned changes. */
  mayDependOnPlan?: boolean;
}

/** As much as is known of the module: the one that ran, or the one that the task names. */
export function moduleOfTrial({ module, call }: Trial, { job }: Item): Signature | undefined {
  return module ?? call?.module ?? job.module;
}

/** Equal for two items that give one module the same arguments. */
export function signatureOf({ call }: Trial): string {
  return call === undefined ? '' : `${call.module.name} ${repr(call.args)}`;
}
