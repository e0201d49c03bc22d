import { type Location, withoutSourceLine } from '../../errors/index.js';
import { censorFault, censorResult, type ResultEvent } from '../../events/index.js';
import type { Job } from './job.js';
import { faultIn, statusOf, type TaskOutcome } from './outcome.js';

/** The fields that every event about a result has, with `no_log` applied. */
export function resultEvent({ info, host, leaf }: Job, outcome: TaskOutcome): ResultEvent {
  const { result, noLog, delegate, isShown, items } = outcome;
  const status = statusOf(outcome);
  const hasFault =
    (status === 'failed' || status === 'unreachable') && (outcome.fault !== undefined || items.length === 0);
  const includedFrom = (): Location[] =>
    leaf.context.origins.toReversed().map((position) => withoutSourceLine(position.locate()));
  const fault = hasFault ? { ...faultIn(outcome, leaf.position), includedFrom: includedFrom() } : undefined;
  const diff = outcome.showsDiff ? result.get('diff') : undefined;
  const event: ResultEvent = { task: info, host: host.name, status, delegate, result, fault, isShown, diff };
  if (outcome.mayChange) Object.assign(event, { isUnknown: true });
  if (!noLog) return event;
  return {
    ...event,
    result: censorResult(result),
    fault: fault && censorFault(fault),
    isShown: false,
    diff: undefined,
  };
}
