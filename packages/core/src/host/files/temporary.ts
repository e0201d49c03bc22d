// Temporary directories on the target. Each records its owner, so that a later run can remove those of an interrupted
// run.
import { hash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { posix } from 'node:path';
import { decodeLossless } from '../../text/index.js';
import findSessionScript from './find-session.sh';
import listTemporaryScript from './list-temporary.sh';
import type { Section } from './script.js';

const PREFIX = '.tsible-tmp-';

/** A temporary folder of this user that was found on the target. */
export interface TemporaryFolder {
  readonly path: string;
  /** The task that made it is known to have ended. */
  readonly isAbandoned: boolean;
  /** If set, the directory also marks unfinished work, so only a task that finishes that work may remove it. */
  readonly work: string | undefined;
}

/** Distinguishes this copy of the library from one in another thread, or in an earlier process with the same id. */
const INSTANCE = randomUUID();
/** The names of the folders that tasks of this process are using. */
const inUse = new Set<string>();

/** A new path in `parent`, which counts as in use until `releaseTemporaryPath`. `work` is letters and digits. */
export function claimTemporaryPath(parent: string, work?: string): string {
  const name = `${PREFIX}${randomUUID()}${work === undefined ? '' : `.${work}`}`;
  inUse.add(name);
  return `${parent.replace(/\/$/, '')}/${name}`;
}

export function releaseTemporaryPath(path: string): void {
  inUse.delete(posix.basename(path));
}

/**
 * Creates the directory `path`, a shell word, for a task that may use several shells. It records two owners: the
 * controller's process, and the process on the target that serves the connection.
 */
export function makeTemporaryCommand(path: string): string {
  return `{ _controller_pid=${process.pid}
${findSessionScript.text}  mkdir -m 700 ${path} && echo "\${_machine:-?} $_session ${controllerId()} ${process.pid} ${INSTANCE}" >${path}/.owner; }`;
}

/** The places that temporary folders are made in, as shell words. */
export const USUAL_PARENTS = ['"${TMPDIR:-/tmp}"', '/tmp', '"$HOME"'];

/** Prints a section for each of the user's temporary folders in `parents`, which are shell words. It starts no process. */
export function listTemporaryCommand(parents: readonly string[]): string {
  return `{ ${listTemporaryScript.text}_list_temporary ${parents.map((parent) => `${parent}/${PREFIX}*`).join(' ')}; }`;
}

export function parseTemporaryFolders(sections: readonly Section[]): TemporaryFolder[] {
  const found = sections.flatMap(({ name, body }) => {
    if (name !== 'temporary') return [];
    const [record = '', path = ''] = decodeLossless(body).split(/\n(.*)/s);
    return { path, isAbandoned: isAbandoned(path, record.split(' ')), work: posix.extname(path).slice(1) || undefined };
  });
  return [...new Map(found.map((folder) => [folder.path, folder])).values()];
}

/**
 * The controller's state is checked before the session's, since a task can outlive its connection and a connection its
 * controller.
 */
function isAbandoned(path: string, [session, controller, pid, instance]: readonly string[]): boolean {
  if (instance === INSTANCE) return !inUse.has(posix.basename(path));
  return controller === controllerId() ? !isRunning(Number(pid)) : session === 'ended';
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !(error instanceof Error && 'code' in error && error.code === 'ESRCH');
  }
}

/** Equal for two controllers only if they see the same processes. */
function controllerId(): string {
  const [boot, namespace] = ['/proc/sys/kernel/random/boot_id', '/proc/self/ns/pid'];
  const linux = existsSync(boot) && existsSync(namespace) ? readFileSync(boot, 'utf8') + readlinkSync(namespace) : '';
  return hash('sha256', hostname() + linux).slice(0, 16);
}

/** Removes the tree `path`, a shell word, also if folders in it are read-only, as those from an archive may be. */
export function removeTemporaryCommand(path: string): string {
  return `{ rm -rf ${path} 2>/dev/null || { find ${path} -type d ! -perm -700 -exec chmod u+rwx {} \\; && rm -rf ${path}; }; }`;
}
