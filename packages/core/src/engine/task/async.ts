import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { TsibleError, UnreachableError } from '../../errors/index.js';
import {
  type CommandResult,
  type Host,
  jobTimeoutMessage,
  readJob,
  removeJob,
  startJob,
  writeJob,
} from '../../host/index.js';
import { convert, ModuleError } from '../../module/index.js';
import { Dict, toJson } from '../../values/index.js';
import { asyncDirectoryOf } from './controller.js';
import { withDeadline } from './deadline.js';
import { type Call, invoke } from './invoke.js';
import { failure, type Outcome, outcomeOf, statusOf } from './outcome.js';

/** A job of an `async` task. */
interface AsyncJob {
  readonly call: Call;
  readonly id: string;
  readonly path: string;
  readonly seconds: number;
}

const FIRST_CHECK_MS = 25;
const LONGEST_CHECK_MS = 1000;

/**
 * The program of `command` or `shell` is detached on the target, and survives a lost connection and the run's end.
 * Any other module is code on the controller, so its job runs here, and the run waits for it before it ends.
 */
export async function runAsync(call: Call, seconds: number, signal: AbortSignal): Promise<Outcome> {
  const {
    evaluator,
    job: { batch, info, host },
  } = call.item;
  const { emit, project } = batch.run;
  if (call.module.controllerOnly)
    throw new TsibleError('async-unsupported', `This action (${call.module.name}) does not support async.`);
  const pollSeconds = (await evaluator.keyword('poll', convert.int)) ?? project.settings.pollInterval;
  const folder = await asyncDirectoryOf(call.item);
  const id = `j${randomInt(2 ** 40)}.${randomInt(2 ** 16)}`;
  const job = { call, id, seconds, path: `${await call.hostFor(signal).expandPath(folder)}/${id}` };
  if (pollSeconds <= 0) return leaveRunning(job, signal);

  const announce = (state: 'running' | 'ok' | 'failed'): void =>
    emit({ type: 'async-status', task: info, host: host.name, jobId: id, state });
  const ticker = setInterval(announce, pollSeconds * 1000, 'running');
  const outcome = await runJob(job, signal, (target) => awaitExit(job, target, signal)).finally(() =>
    clearInterval(ticker),
  );
  announce(statusOf(outcome) === 'failed' ? 'failed' : 'ok');
  return outcome;
}

async function leaveRunning(job: AsyncJob, signal: AbortSignal): Promise<Outcome> {
  const { call, path } = job;
  const { run } = call.item.job.batch;
  await writeJob(call.hostFor(signal), path, toJson(record(job, false)));
  // A detached command has nothing more to do here: `async_status` reads its files.
  const handedOver = new Promise<void>((resolve, reject) => {
    const finished = runJob(job, run.signal, () => new Promise(() => resolve()));
    finished.then(({ result }) => writeJob(call.hostFor(run.signal), path, toJson(result))).then(resolve, reject);
  });
  if (isDetachable(call)) await handedOver;
  else
    run.background.push(
      handedOver.catch((error: unknown) => run.project.warn(`The async job ${job.id} was lost: ${String(error)}`)),
    );
  return outcomeOf(record(job, false).set('changed', true).set('failed', false));
}

async function runJob(
  job: AsyncJob,
  signal: AbortSignal,
  afterStart: (host: Host) => Promise<CommandResult>,
): Promise<Outcome> {
  const { call, seconds, path } = job;
  const host = call.hostFor(signal);
  const run: Host['run'] = async (argv, options) => {
    const cmd = call.module.name.endsWith('.shell') ? (argv.at(-1) ?? '') : [...argv];
    await writeJob(
      host,
      path,
      toJson(
        record(job, false)
          .set('cmd', call.item.noLog ? null : cmd)
          .set('limit', seconds)
          .set('began', Date.now()),
      ),
    );
    await startJob(host, path, seconds, { argv, ...options });
    return afterStart(host);
  };
  const detaching = new Proxy(host, { get: (target, key) => (key === 'run' ? run : bound(target, key)) });
  const outcome = isDetachable(call)
    ? await invoke(call, signal, detaching)
    : await withDeadline(seconds, signal, tooSlow(job), (limited) => invoke(call, limited)).catch((error: unknown) =>
        failure(error, call.task.position),
      );
  return { ...outcome, result: new Dict([...outcome.result, ...record(job, true)]) };
}

/** Checks soon at first, so that a quick job is not held up by a long `poll`. */
async function awaitExit(job: AsyncJob, host: Host, signal: AbortSignal): Promise<CommandResult> {
  const giveUpAt = Date.now() + (job.seconds + 10) * 1000;
  for (let delayMs = FIRST_CHECK_MS; Date.now() < giveUpAt; delayMs = Math.min(delayMs * 2, LONGEST_CHECK_MS)) {
    await sleep(delayMs, undefined, { signal });
    // The job may be restarting the network or sshd. Reading is safe to repeat.
    const exit = (
      await readJob(host, job.path).catch((error: unknown) =>
        error instanceof UnreachableError ? undefined : Promise.reject(error),
      )
    )?.exit;
    if (exit === undefined) continue;
    await removeJob(host, job.path);
    if (exit.timedOut) break;
    return { ...exit, stdoutBytes: Buffer.from(exit.stdout) };
  }
  throw tooSlow(job);
}

function bound(host: Host, key: string | symbol): unknown {
  const member: unknown = Reflect.get(host, key);
  return typeof member === 'function' ? member.bind(host) : member;
}

function isDetachable({ module }: Call): boolean {
  return !('isBridged' in module) && /^ansible\.builtin\.(?:command|shell)$/.test(module.name);
}

function tooSlow({ seconds }: AsyncJob): ModuleError {
  return new ModuleError('async-timeout', jobTimeoutMessage(seconds));
}

function record({ id, path }: AsyncJob, finished: boolean): Dict {
  return Dict.from({ ansible_job_id: id, results_file: path, started: true, finished });
}
