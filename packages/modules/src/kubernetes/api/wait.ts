import { setTimeout as sleep } from 'node:timers/promises';
import { convert, type Dict, ModuleError, type ModuleResult, param } from '@tsible/core/module';
import { dictsAt, textAt, valueAt } from '../fields.js';
import { suboptions, type WaitContext } from '../params.js';

export type Readiness = (object: Dict) => boolean;

/** How long to wait, and the longest pause between two reads, in seconds. */
export interface WaitLimits {
  readonly params: { readonly wait_timeout: number; readonly wait_sleep: number };
  readonly signal: AbortSignal;
}

const conditionParams = {
  type: param.str(),
  reason: param.str(),
  status: param.choice(['True', 'False', 'Unknown'], { default: 'True' }),
};

/** Reads until `isDone` or `wait_timeout`. The pauses start short and grow to `wait_sleep`. */
export async function poll<T>(
  { params, signal }: WaitLimits,
  read: () => Promise<T>,
  isDone: (last: T) => boolean,
): Promise<{ readonly last: T; readonly done: boolean; readonly duration: number }> {
  const start = performance.now();
  for (let pause = 50; ; pause = Math.min(pause * 2, Math.max(params.wait_sleep * 1000, 50))) {
    const last = await read();
    const [done, elapsed] = [isDone(last), performance.now() - start];
    const left = params.wait_timeout * 1000 - elapsed;
    if (done || left <= 0) return { last, done, duration: Math.floor(elapsed / 1000) };
    await sleep(Math.min(pause, left), undefined, { signal });
  }
}

export function timedOut(awaited: string, result: ModuleResult = {}): ModuleError {
  return new ModuleError('wait-timeout', `Timed out waiting on ${awaited}`, { result });
}

/** The task's `wait_condition`, or else what "ready" means for the object's kind. */
export async function readinessFor(context: WaitContext): Promise<Readiness> {
  const given = context.params.wait_condition;
  const { type, status, reason } = given ? await suboptions(context, 'wait_condition', conditionParams, given) : {};
  return type === undefined ? isReady : (object) => hasCondition(object, type, status, reason);
}

export function hasCondition(object: Dict, type: string, status = 'True', reason?: string): boolean {
  return dictsAt(object, 'status', 'conditions').some(
    (condition) =>
      textAt(condition, 'type') === type &&
      textAt(condition, 'status') === status &&
      (reason === undefined || textAt(condition, 'reason') === reason),
  );
}

export function isReady(object: Dict): boolean {
  const count = (...path: string[]): number => convert.int(valueAt(object, ...path) ?? 0);
  const reach = (wanted: number, ...counters: string[]): boolean =>
    count('status', 'observedGeneration') >= count('metadata', 'generation') &&
    counters.every((counter) => count('status', counter) === wanted);
  // Under OnDelete, or with a partition, old pods stay on purpose.
  const updatesAll =
    textAt(object, 'spec', 'updateStrategy', 'type') !== 'OnDelete' &&
    count('spec', 'updateStrategy', 'rollingUpdate', 'partition') === 0;
  switch (textAt(object, 'kind')) {
    case 'Deployment':
      return reach(count('spec', 'replicas'), 'replicas', 'updatedReplicas', 'availableReplicas');
    case 'StatefulSet':
      return reach(count('spec', 'replicas'), 'replicas', 'readyReplicas', ...(updatesAll ? ['updatedReplicas'] : []));
    case 'DaemonSet':
      return reach(
        count('status', 'desiredNumberScheduled'),
        'numberReady',
        ...(updatesAll ? ['updatedNumberScheduled'] : []),
      );
    case 'Pod':
      return hasCondition(object, 'Ready');
    default:
      return true;
  }
}
