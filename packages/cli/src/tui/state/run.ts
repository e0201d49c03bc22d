import type { Fault, RunEvent, Status, Task } from '@tsible/library';

export type State = Status | 'waiting' | 'running' | 'retrying' | 'transferring' | 'ignored' | 'rescued' | 'unknown';

/** One task on one host. */
export interface Step {
  readonly kind: 'step';
  readonly task: Task;
  readonly record: TaskRecord;
  readonly host: Host;
  state: State;
  startedAt?: number;
  durationMs?: number;
  /** The end of what it printed, with a line for each item and each retry. */
  output: string;
  stream?: 'stdout' | 'stderr';
  diff: string;
  /** The result's message, such as the text of `debug`. */
  message: string;
  fault?: Fault | undefined;
  /** The exit code of the program that made it fail. */
  rc?: number;
  /** True if its output, diff and message were dropped to save memory. */
  isDetailDropped?: boolean;
  retry?: { readonly attempt: number; readonly at: number; readonly reason: string };
  transfer?: Pick<RunEvent<'transfer'>, 'direction' | 'bytes' | 'totalBytes'>;
}

export interface Host {
  readonly kind: 'host';
  readonly name: string;
  /** The last play that it took part in. */
  play: Play;
  current?: Step;
  /** The first failure that was neither ignored nor rescued, until the host joins a play again. */
  failure?: Step | undefined;
  /** The last finished step that had something to show. */
  lastWithDetail?: Step;
  readonly steps: Set<Step>;
}

export interface TaskRecord {
  readonly kind: 'task';
  readonly task: Task;
  readonly startedAt: number;
  endedAt: number;
  /** The counts stay complete when old steps are dropped. */
  readonly counts: Record<State, number>;
  readonly steps: Set<Step>;
}

export interface Play {
  readonly name: string;
  readonly isLockstep: boolean;
  /** Under `free`, each host emits its own `task-start`. This groups them by the task's position. */
  readonly records: Map<string, TaskRecord>;
}

/** Finished steps, oldest first, with each one's size in characters. */
export interface Archive {
  readonly queue: { readonly step: Step; readonly weight: number }[];
  first: number;
  weight: number;
}

/** All that the view knows of a run. */
export interface RunState {
  readonly startedAt: number;
  playbook: string;
  checkMode: boolean;
  isPlan?: boolean;
  progress: number;
  play: Play;
  readonly hosts: Map<string, Host>;
  readonly tasks: TaskRecord[];
  /** Failures are archived separately, so that successes never evict them. */
  readonly archives: Readonly<Record<'failures' | 'others', Archive>>;
  readonly warnings: Map<string, RunEvent<'warning'>>;
  warningsLeftOut: number;
  resume?: RunEvent<'resume'>;
  interrupt?: 'stop' | 'kill';
  recap?: RunEvent<'recap'>;
  end?: RunEvent<'run-end'>;
}

export function emptyRun(startedAt: number): RunState {
  return {
    startedAt,
    playbook: '',
    checkMode: false,
    progress: 0,
    play: { name: '', isLockstep: true, records: new Map() },
    hosts: new Map(),
    tasks: [],
    archives: { failures: { queue: [], first: 0, weight: 0 }, others: { queue: [], first: 0, weight: 0 } },
    warnings: new Map(),
    warningsLeftOut: 0,
  };
}

export function noCounts(): Record<State, number> {
  return {
    failed: 0,
    unreachable: 0,
    running: 0,
    retrying: 0,
    transferring: 0,
    ignored: 0,
    rescued: 0,
    changed: 0,
    unknown: 0,
    ok: 0,
    skipped: 0,
    waiting: 0,
  };
}

export const isActive = (state: State): boolean =>
  state === 'running' || state === 'retrying' || state === 'transferring';

export const isFailure = (state: State): boolean => state === 'failed' || state === 'unreachable';

export const hasDetail = ({ output, diff, message, fault }: Step): boolean =>
  output !== '' || diff !== '' || message !== '' || fault !== undefined;

/** A host that has failed stays failed, except while an `always` section runs on it. */
export function shownStep({ current, failure }: Host): Step | undefined {
  return current !== undefined && isActive(current.state) ? current : (failure ?? current);
}

export function unfinishedOf({ counts }: TaskRecord): number {
  return counts.waiting + counts.running + counts.retrying + counts.transferring;
}
