import {
  abortable,
  type RunEvent as EngineEvent,
  type RunResult as EngineResult,
  type RunOptions as EngineRunOptions,
} from '@tsible/core';
import { Dict, UsageError, type Value } from '@tsible/core/module';
import { INTERRUPTED, publicError } from '../boundary/errors.js';
import { checkOptions } from '../boundary/options.js';
import type { Shapes } from '../boundary/shapes.js';
import { Session } from '../session/session.js';
import type { RunOptions } from '../types/options.js';
import type { HostResult, ItemResult, RunResult } from '../types/results.js';
import type { Run } from '../types/run.js';
import { createYielder } from './event-loop-yield.js';
import { EventQueue, type QueueLimits } from './queue.js';

const LIMITS: QueueLimits = { weight: 32 * 1024 * 1024, readerTimeoutMs: 5000 };
const WEIGHT_OF_AN_EVENT = 1024;

export type Controls = Pick<EngineRunOptions, 'stopSignal' | 'pace'>;

type Work = (session: Session, controls: Controls) => Promise<EngineResult>;

/** Starts the work and wraps it as a `Run`, with events, a result and ways to end it. */
export function startRun<Options extends RunOptions>(
  options: Options,
  shapes: Shapes<Options>,
  work: Work,
  session: Session = new Session(),
): Run {
  const { stopSignal, kill } = session.interruption;
  const queue = new EventQueue(LIMITS);
  session.dispatcher.subscribe((published, event) => queue.isWanted && queue.push(published, weightOf(event)));
  const yieldIfDue = createYielder();
  const pace = (): Promise<void> | undefined => {
    const pause = queue.pace();
    return pause === undefined ? yieldIfDue() : abortable(pause, stopSignal).catch(() => {});
  };
  const checked = async (): Promise<EngineResult> => {
    checkOptions(options, shapes);
    session.dispatcher.open(options);
    return work(session, { stopSignal, pace });
  };
  const abandoned = new AbortController();
  const unlessAbandoned = (): Promise<EngineResult> => abortable(checked(), abandoned.signal);
  const keepsResults = !session.dispatcher.isPlan && (options?.keepResults ?? true);
  const result = conclude(session, keepsResults, unlessAbandoned).finally(() => queue.close());
  // A caller who only reads events gets the error there, so this must not also be an unhandled rejection.
  result.catch(() => {});
  return {
    result,
    kill,
    abandon() {
      kill();
      abandoned.abort();
    },
    [Symbol.asyncIterator]() {
      if (queue.hasReader) throw publicError(new UsageError('events-taken', "A run's events can be read only once."));
      return endingWith(queue.read(), result);
    },
  };
}

async function conclude(
  session: Session,
  keepsResults: boolean,
  work: () => Promise<EngineResult>,
): Promise<RunResult> {
  const { dispatcher, interruption } = session;
  const startedAt = performance.now();
  const tasks = keepsResults ? gatherResults(session) : undefined;
  const { exitCode, hosts, error } = await work().then(
    (ended) => ({ ...ended, error: dispatcher.failure && publicError(dispatcher.failure) }),
    (thrown: unknown) => {
      const cause = session.explain(thrown);
      return { exitCode: INTERRUPTED, hosts: [], error: cause.exitCode === INTERRUPTED ? undefined : cause };
    },
  );
  interruption.end();
  const durationMs = Math.round(performance.now() - startedAt);
  const fault = error && { code: error.code, message: error.message, hint: error.hint, location: error.position };
  dispatcher.emit({ type: 'run-end', exitCode: error?.exitCode ?? exitCode, durationMs, fault });
  dispatcher.isOver = true;
  await dispatcher.flush();
  if (error !== undefined || dispatcher.failure !== undefined) throw error ?? publicError(dispatcher.failure);
  const byHost = Array.from(hosts, ([host, counts]) => [host, { counts, tasks: tasks?.get(host) ?? [] }]);
  return {
    ok: exitCode === 0,
    exitCode,
    isInterrupted: exitCode === INTERRUPTED,
    durationMs,
    hosts: Object.fromEntries(byHost),
  };
}

function gatherResults({ dispatcher }: Session): Map<string, HostResult['tasks'][number][]> {
  const tasks = new Map<string, HostResult['tasks'][number][]>();
  /** For each host, the items of the loop that it is running. */
  const loops = new Map<string, ItemResult[]>();
  dispatcher.subscribe((published, { type }) => {
    const event = type === 'task-result' || type === 'item-result' ? published() : undefined;
    if (event?.type === 'item-result') {
      const { type: _type, version: _version, time: _time, ...item } = event;
      if (!loops.get(item.host)?.push(item)) loops.set(item.host, [item]);
    }
    if (event?.type !== 'task-result') return;
    const { type: _type, version: _version, time: _time, ...result } = event;
    const items = loops.get(result.host)?.filter(({ task }) => task.id === result.task.id);
    loops.delete(result.host);
    if (!tasks.has(result.host)) tasks.set(result.host, []);
    tasks.get(result.host)?.push(items?.length ? { ...result, items } : result);
  });
  return tasks;
}

async function* endingWith<T>(events: AsyncIterable<T>, result: Promise<unknown>): AsyncGenerator<T, void, undefined> {
  yield* events;
  await result;
}

function weightOf(event: EngineEvent): number {
  return WEIGHT_OF_AN_EVENT + ('text' in event ? event.text.length : 'result' in event ? sizeOf(event.result) : 0);
}

function sizeOf(value: Value): number {
  if (typeof value === 'string') return value.length;
  const items = value instanceof Dict ? value.values() : Array.isArray(value) ? value : [];
  let size = 0;
  for (const item of items) size += 16 + sizeOf(item);
  return size;
}
