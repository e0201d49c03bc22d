import type { RunOptions } from './command.js';
import type { Identity } from './host.js';

const SYSTEM_FOLDERS = ['/usr/bin', '/bin', '/usr/sbin', '/sbin', '/usr/local/sbin'];

/** The variables that a job sets: the task's, its own, and a `PATH` that has the system's directories. */
export function jobEnvironment(
  { env, exactPath }: RunOptions,
  ofTask: Readonly<Record<string, string>>,
  identity: Identity,
): Record<string, string> {
  const added = { ...ofTask, ...env };
  const folders = (added.PATH ?? identity.env.PATH)?.split(':') ?? [];
  const missing = exactPath ? [] : SYSTEM_FOLDERS.filter((folder) => !folders.includes(folder));
  return missing.length === 0 ? added : { ...added, PATH: [...folders, ...missing].join(':') };
}
