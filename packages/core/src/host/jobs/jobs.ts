import { Dict, parseJson, toJson } from '../../values/index.js';
import { startFailure } from '../base-host.js';
import type { Command, CommandResult } from '../command.js';
import type { Host } from '../host.js';
import { ModuleError } from '../module-error.js';
import readScript from './read-job.sh';
import removeScript from './remove-job.sh';
import startScript from './start-job.sh';
import superviseScript from './supervise-job.sh';
import writeScript from './write-job.sh';

/** The version of a job's files. A record without `_tsible.version` has this version too. */
const VERSION = 1;

/**
 * The state of an `async` job, from its files on the target. The record is JSON, in the file that Ansible would use.
 */
export interface JobState {
  readonly record: Dict;
  /** How a detached command ended, once it has. */
  readonly exit: JobExit | undefined;
}

export interface JobExit extends Pick<CommandResult, 'rc' | 'stdout' | 'stderr'> {
  readonly seconds: number;
  readonly timedOut: boolean;
}

export async function writeJob(host: Host, path: string, record: Dict): Promise<void> {
  const stdin = toJson(new Dict(record).set('_tsible', Dict.from({ version: VERSION })));
  check(await host.script(writeScript, [path], { stdin }), path);
}

/** Starts a command that outlives the connection and the run. It is killed after `seconds`. */
export async function startJob(
  host: Host,
  path: string,
  seconds: number,
  { argv, ...options }: Command,
): Promise<void> {
  const result = await host.script(startScript, [superviseScript.text, path, String(seconds), ...argv], {
    ...options,
    ownPipes: false,
  });
  const failure = startFailure({ argv, ...options }, result);
  if (failure !== undefined) {
    const rc = result.notStarted === 'cwd' ? null : result.rc;
    throw new ModuleError('command-not-started', failure, { result: { rc, stdout: '', stderr: '' } });
  }
  check(result, path);
}

export async function readJob(host: Host, path: string): Promise<JobState | undefined> {
  const read = await host.script(readScript, [path], { onlyReads: true });
  if (read.rc === 3) return undefined;
  check(read, path);
  const [, rc, seconds, late, record = '', stdout = ''] =
    /^(?:(\d+) (\d+)( late)?)?\n([^\n]*)\n(.*)$/s.exec(read.stdout) ?? [];
  const exit = { rc: Number(rc), seconds: Number(seconds), timedOut: late !== undefined, stdout, stderr: read.stderr };
  return { record: parseRecord(record, path), exit: rc === undefined ? undefined : exit };
}

function parseRecord(text: string, path: string): Dict {
  const record = parseJson(text);
  if (!(record instanceof Dict)) throw new ModuleError('job-files', `The job file '${path}' is not a JSON object.`);
  const mark = record.get('_tsible');
  if (mark instanceof Dict && mark.get('version') !== VERSION)
    throw new ModuleError('job-files', `The job file '${path}' was written by a later version of tsible.`);
  return new Dict([...record].filter(([key]) => key !== '_tsible'));
}

export async function removeJob(host: Host, path: string): Promise<void> {
  check(await host.script(removeScript, [path]), path);
}

export function jobTimeoutMessage(seconds: number): string {
  return `async task did not complete within the requested time - ${seconds}s`;
}

function check({ rc, stderr }: CommandResult, path: string): void {
  if (rc !== 0) throw new ModuleError('job-files', `Could not use the job file '${path}': ${stderr.trim()}`);
}
