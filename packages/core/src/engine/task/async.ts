import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { TsibleError, UnreachableError } from '../../errors/index.js';
import {
  type CommandResult,
  type Host,
  jobTimeoutMessage,
  noOpScript,
  readJob,
  removeJob,
  startJob,
  writeJob,
} from '../../host/index.js';
import { convert, ModuleError } from '../../module/index.js';
import { encodeLossless } from '../../text/index.js';
import { Dict } from '../../values/index.js';
import type { Call } from './call.js';
import { asyncDirectoryOf } from './controller.js';
import { withDeadline } from './deadline.js';
import { invoke } from './invoke.js';
import { discardShells, mayHaveChangedHost } from './new-shells.js';
import { failure, outcomeOf, statusOf, type TaskOutcome } from './outcome.js';

/** A job of an `async` task. */
interface AsyncJob {
  readonly call: Call;
  readonly id: string;
  readonly path: string;
  readonly seconds: number;
}

const FIRST_CHECK_MS = 25;
const LONGEST_CHECK_MS = 1000;
/** Polling continues this long after the time limit, so that the host can record the job's exit. */
const GRACE_SECONDS = 10;

/**
 * Runs a task that has `async`. The program of `command` or `shell` is detached on the host, and survives a lost
 * connection and the end of the run. Any other module runs in this process, so the run waits for it before it ends.
 */
export async function runAsync(call: Call, seconds: number, signal: AbortSignal): Promise<TaskOutcome> {
  const {
    evaluator,
    job: { runtime, info, host },
  } = call.item;
  const { emit, project } = runtime;
  if (call.module.controllerOnly)
    throw new TsibleError('async-unsupported', `This action (${call.module.name}) does not support async.`);
  const pollSeconds = (await evaluator.keyword('poll', convert.int)) ?? project.settings.pollInterval;
  const folder = await asyncDirectoryOf(call.item);
  const id = `j${randomInt(2 ** 40)}.${randomInt(2 ** 16)}`;
  const job = { call, id, seconds, path: `${await call.hostFor(signal).expandPath(folder)}/${id}` };
  if (pollSeconds <= 0) return leaveRunning(job, signal);

  const emitStatus = (state: 'running' | 'ok' | 'failed'): void =>
    emit({ type: 'async-status', task: info, host: host.name, jobId: id, state });
  const ticker = setInterval(emitStatus, pollSeconds * 1000, 'running');
  const running = isDetachable(call)
    ? runDetached(job, signal, (target) => awaitExit(job, target, signal))
    : runInline(job, signal);
  const outcome = await running.finally(() => clearInterval(ticker));
  const status = statusOf(outcome);
  if (status !== 'unreachable') emitStatus(status === 'failed' ? 'failed' : 'ok');
  return outcome;
}

async function leaveRunning(job: AsyncJob, signal: AbortSignal): Promise<TaskOutcome> {
  const { call, path } = job;
  const { runtime, leaf, host, info } = call.item.job;
  const keepResult = ({ result }: TaskOutcome): Promise<void> => writeJob(call.hostFor(runtime.signal), path, result);
  await writeJob(call.hostFor(signal), path, jobRecord(job, false));
  if (isDetachable(call)) {
    // Once the command has started, there is nothing more to do here: `async_status` reads its files.
    await new Promise<void>((resolve, reject) => {
      runDetached(job, runtime.signal, () => new Promise(() => resolve()))
        .then(keepResult)
        .then(resolve, reject);
    });
  } else {
    runtime.keepInBackground({ leaf, host, title: info.title }, finishInBackground(job, keepResult));
  }
  return outcomeOf(jobRecord(job, false).set('changed', true).set('failed', false));
}

/** Rejects if the job was killed or its connection was lost, because its result then never reaches the host. */
async function finishInBackground(job: AsyncJob, keepResult: (outcome: TaskOutcome) => Promise<void>): Promise<void> {
  const { call } = job;
  const { signal } = call.item.job.runtime;
  const outcome = await runInline(job, signal);
  signal.throwIfAborted();
  if (statusOf(outcome) === 'unreachable') throw new Error(outcome.fault?.message);
  await keepResult(outcome);
  if (mayHaveChangedHost(call, outcome)) discardShells(call);
}

/** Runs a module whose one program is detached on the host. `afterStart` gives that program's result. */
async function runDetached(
  job: AsyncJob,
  signal: AbortSignal,
  afterStart: (host: Host) => Promise<CommandResult>,
): Promise<TaskOutcome> {
  const { call, seconds, path } = job;
  const host = call.hostFor(signal);
  const run: Host['run'] = async (argv, { shownAs = argv, ...options } = {}) => {
    const cmd = typeof shownAs === 'string' ? shownAs : [...shownAs];
    const started = jobRecord(job, false)
      .set('cmd', call.item.noLog ? null : cmd)
      .set('limit', seconds)
      .set('began', Date.now());
    await writeJob(host, path, started);
    await startJob(host, path, seconds, { argv, ...options });
    return afterStart(host);
  };
  const detaching = new Proxy(host, { get: (target, key) => (key === 'run' ? run : bound(target, key)) });
  return asFinished(job, await invoke(call, signal, detaching));
}

/** Runs a module in this process, under the job's time limit. Time spent waiting for a free shell is not counted. */
async function runInline(job: AsyncJob, signal: AbortSignal): Promise<TaskOutcome> {
  const { call } = job;
  const timeout = timeoutError(job);
  try {
    const outcome = await withDeadline(job.seconds, signal, timeout, (limited, onQueue) => {
      const hostFor: Call['hostFor'] = (own, listeners) => call.hostFor(own, { ...listeners, onQueue });
      return invoke({ ...call, hostFor }, limited);
    });
    return asFinished(job, outcome);
  } catch (error) {
    const lostLink = error === timeout ? await probeConnection(call.hostFor(signal)) : undefined;
    return asFinished(job, failure(lostLink ?? error, call.task.position));
  }
}

/** Opens a new shell to tell a dead connection from a slow job. Returns the error if the host is unreachable. */
function probeConnection(host: Host): Promise<UnreachableError | undefined> {
  return host.script(noOpScript, [], { onlyReads: true }).then(
    () => undefined,
    (error: unknown) => (error instanceof UnreachableError ? error : undefined),
  );
}

function asFinished(job: AsyncJob, outcome: TaskOutcome): TaskOutcome {
  return { ...outcome, result: new Dict([...outcome.result, ...jobRecord(job, true)]) };
}

/**
 * Polls the job until it exits, quickly at first so that a short job is not delayed by a long `poll`. The host enforces
 * the time limit.
 */
async function awaitExit(job: AsyncJob, host: Host, signal: AbortSignal): Promise<CommandResult> {
  const giveUpAt = Date.now() + (job.seconds + GRACE_SECONDS) * 1000;
  for (let delayMs = FIRST_CHECK_MS; ; delayMs = Math.min(delayMs * 2, LONGEST_CHECK_MS)) {
    await sleep(delayMs, undefined, { signal });
    const isLastCheck = Date.now() >= giveUpAt;
    // The job may be restarting the network or sshd, so a failed read is retried.
    const state = await readJob(host, job.path).catch((error: unknown) =>
      isConnectionError(error) && !isLastCheck ? { exit: undefined } : Promise.reject(error),
    );
    if (state === undefined)
      throw new ModuleError(
        'job-unknown',
        `The files of the async job are gone, so its outcome is unknown: ${job.path}`,
      );
    const { exit } = state;
    if (exit === undefined && !isLastCheck) continue;
    if (exit !== undefined) await removeJob(host, job.path);
    if (exit === undefined || exit.timedOut) throw timeoutError(job);
    return { ...exit, stdoutBytes: encodeLossless(exit.stdout) };
  }
}

function isConnectionError(error: unknown): boolean {
  return error instanceof UnreachableError || (error instanceof TsibleError && error.code === 'shell-ended');
}

function bound(host: Host, key: string | symbol): unknown {
  const member: unknown = Reflect.get(host, key);
  return typeof member === 'function' ? member.bind(host) : member;
}

function isDetachable({ module }: Call): boolean {
  return !('isBridged' in module) && module.detaches === true;
}

function timeoutError({ seconds }: AsyncJob): ModuleError {
  return new ModuleError('async-timeout', jobTimeoutMessage(seconds));
}

function jobRecord({ id, path }: AsyncJob, finished: boolean): Dict {
  return Dict.from({ ansible_job_id: id, results_file: path, started: true, finished });
}
