import { startFailure } from './base-host.js';
import type { Command, CommandResult } from './command.js';
import type { Host } from './host.js';
import { ModuleError } from './module-error.js';

/** An `async` job as its files on the target show it. The record is JSON, in the file that Ansible would use. */
export interface JobState {
  readonly record: string;
  /** How a detached command ended, once it has. */
  readonly exit: JobExit | undefined;
}

export interface JobExit extends Pick<CommandResult, 'rc' | 'stdout' | 'stderr'> {
  readonly seconds: number;
  readonly timedOut: boolean;
}

const WRITE = `
umask 077
mkdir -p -- "\${1%/*}" && cat > "$1.new" && mv -f -- "$1.new" "$1"`;

// Runs the command in a process group of its own where it can, so that the time limit reaches its children.
const SUPERVISE = `
job=$1 limit=$2 detach=$3; shift 3
exec 3< "$job.in"; rm -f -- "$job.in"
began=$(date +%s)
$detach "$@" <&3 3<&- >> "$job.out" 2>> "$job.err" &
pid=$!
( sleep "$limit" & trap 'kill $!; exit' TERM; wait; : > "$job.late"; kill -KILL "-$pid" || kill -KILL "$pid" ) &
watchdog=$!
wait "$pid"; rc=$?
kill "$watchdog"
echo "$rc $(( $(date +%s) - began ))" > "$job.ending" && mv -f -- "$job.ending" "$job.exit"`;

// `_t_check` is the prelude's. A shell makes its background jobs deaf to signals, which only GNU `env` can undo.
const START = `
supervise=$1 job=$2 limit=$3; shift 3
_t_check "$1"
( umask 077; cat > "$job.in" && : > "$job.out" && : > "$job.err" ) || exit
detach=$(command -v setsid) && env --default-signal true 2>/dev/null && detach="env --default-signal $detach"
( trap '' HUP; $detach /bin/sh -c "$supervise" sh "$job" "$limit" "$detach" "$@" < /dev/null > /dev/null 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&- & )`;

const READ = `
[ -f "$1" ] || exit 3
if [ -f "$1.exit" ]; then
  read -r ending < "$1.exit"
  [ -f "$1.late" ] && ending="$ending late"
  printf '%s\\n' "$ending"; cat -- "$1"; echo; cat -- "$1.out"; cat -- "$1.err" >&2
else
  echo; cat -- "$1"; echo
fi`;

/** Writes a job's record, which must be one line. */
export async function writeJob(host: Host, path: string, record: string): Promise<void> {
  check(await host.script(WRITE, [path], { stdin: record }), path);
}

/** Starts a command that outlives the connection and the run. It is killed after `seconds`. */
export async function startJob(
  host: Host,
  path: string,
  seconds: number,
  { argv, ...options }: Command,
): Promise<void> {
  const result = await host.script(START, [SUPERVISE, path, String(seconds), ...argv], { ...options, ownPipes: false });
  const failure = startFailure({ argv, ...options }, result);
  if (failure !== undefined) {
    const rc = result.notStarted === 'cwd' ? null : result.rc;
    throw new ModuleError('command-not-started', failure, { result: { rc, stdout: '', stderr: '' } });
  }
  check(result, path);
}

export async function readJob(host: Host, path: string): Promise<JobState | undefined> {
  const read = await host.script(READ, [path], { onlyReads: true });
  if (read.rc === 3) return undefined;
  check(read, path);
  const [, rc, seconds, late, record = '', stdout = ''] =
    /^(?:(\d+) (\d+)( late)?)?\n([^\n]*)\n(.*)$/s.exec(read.stdout) ?? [];
  const exit = { rc: Number(rc), seconds: Number(seconds), timedOut: late !== undefined, stdout, stderr: read.stderr };
  return { record, exit: rc === undefined ? undefined : exit };
}

export async function removeJob(host: Host, path: string): Promise<void> {
  check(await host.script('rm -f -- "$1" "$1.out" "$1.err" "$1.exit" "$1.late"', [path]), path);
}

export function jobTimeoutMessage(seconds: number): string {
  return `async task did not complete within the requested time - ${seconds}s`;
}

function check({ rc, stderr }: CommandResult, path: string): void {
  if (rc !== 0) throw new ModuleError('job-files', `Could not use the job file '${path}': ${stderr.trim()}`);
}
