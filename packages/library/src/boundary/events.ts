import { type RunEvent as EngineEvent, formatDiffs, type ResultEvent, type TaskInfo } from '@tsible/core';
import { toText } from '@tsible/core/module';
import type { RunEvent } from '../types/events.js';
import type { Outcome, Task } from '../types/results.js';
import { publicObject } from './data.js';
import { publicFault } from './errors.js';

type Unstamped<Event> = Event extends unknown ? Omit<Event, 'version' | 'time'> : never;

/** These events are used only by the text output and by callbacks, and are not public. */
const UNPUBLISHED = new Set<EngineEvent['type']>([
  'run-start',
  'no-hosts-matched',
  'no-hosts-remaining',
  'retry-file',
  'trace',
  'handler-notified',
  'callbacks-bridged',
  'callback-output',
  'callback-missed',
]);

export function isPublished(event: EngineEvent): boolean {
  if (event.type === 'task-result') return !(event.task.kind === 'include' && event.status === 'ok');
  return !UNPUBLISHED.has(event.type);
}

export function publicEvent(event: EngineEvent, time: number, diffContext: number): RunEvent {
  return stamped(fieldsOf(event, diffContext), time);
}

export function stamped(fields: Unstamped<RunEvent>, time: number): RunEvent {
  return { version: 1, time: new Date(time).toISOString(), ...fields };
}

/** Copies fields by name, so that a new engine field does not become public by accident. */
function fieldsOf(event: EngineEvent, diffContext: number): Unstamped<RunEvent> {
  const { type } = event;
  switch (type) {
    case 'playbook-start':
      return { type, path: event.path, checkMode: event.checkMode };
    case 'play-start':
      return {
        type,
        name: event.name,
        hosts: [...event.hosts],
        isLockstep: event.isLockstep,
        position: event.location,
      };
    case 'task-start':
      return { type, task: taskOf(event.task), hosts: [...event.hosts], progress: event.progress };
    case 'host-start':
      return { type, ...onHost(event) };
    case 'output':
      return { type, ...onHost(event), stream: event.stream, text: event.text };
    case 'transfer':
      return { type, ...onHost(event), direction: event.direction, bytes: event.bytes, totalBytes: event.totalBytes };
    case 'task-retry': {
      const { attempt, delayMs, retriesLeft, status, result } = event;
      const reason = status === 'failed' ? toText(result.get('msg') || 'The task failed.') : "'until' is not yet true.";
      return { type: 'retry', ...onHost(event), attempt, delayMs, reason, retriesLeft };
    }
    case 'module-retry':
      return { type: 'retry', ...onHost(event), attempt: event.attempt, delayMs: event.delayMs, reason: event.reason };
    case 'async-status':
      return { type, ...onHost(event), jobId: event.jobId, state: event.state };
    case 'notice':
      return { type, ...onHost(event), text: event.text };
    case 'item-result':
      return { type, ...outcomeOf(event, diffContext), label: event.label };
    case 'task-result': {
      const { isIgnored, isRescued, attempts, roundTrips } = event;
      const durationMs = Math.round(event.durationMs);
      return {
        type,
        ...outcomeOf(event, diffContext),
        isIgnored,
        isRescued,
        isBridged: event.isBridged,
        durationMs,
        attempts,
        roundTrips,
      };
    }
    case 'included':
      return { type, task: taskOf(event.task), target: event.target, hosts: [...event.hosts] };
    case 'warning':
      return { type, message: event.message, isDeprecation: event.isDeprecation, position: event.location };
    case 'resume':
      return { type, finished: event.finished, next: Object.fromEntries(event.next) };
    case 'interrupt':
      return { type, stage: event.stage };
    case 'recap': {
      const customStats = Array.from(event.customStats, ([owner, stats]) => [owner, publicObject(stats)]);
      return { type, hosts: Object.fromEntries(event.hosts), customStats: Object.fromEntries(customStats) };
    }
    case 'run-end':
      return {
        type,
        exitCode: event.exitCode,
        durationMs: event.durationMs,
        fault: event.fault && publicFault(event.fault),
      };
    default:
      throw new Error(`The event '${type}' is not published.`);
  }
}

function taskOf({ id, title, action, kind, isHandler, checkMode, location }: TaskInfo): Task {
  return { id, name: title, action, kind, isHandler, checkMode, position: location };
}

function onHost({ task, host }: { readonly task: TaskInfo; readonly host: string }): { task: Task; host: string } {
  return { task: taskOf(task), host };
}

function outcomeOf(event: ResultEvent, diffContext: number): Outcome {
  const { status, result, diff, fault, delegate } = event;
  return {
    ...onHost(event),
    status,
    result: publicObject(result),
    diff: (status === 'changed' && formatDiffs(diff, diffContext)) || undefined,
    fault: fault && { ...publicFault(fault), cause: fault.cause, includedFrom: fault.includedFrom ?? [] },
    delegate: delegate?.name,
    ...(event.isUnknown && { isUnknown: true }),
  };
}
