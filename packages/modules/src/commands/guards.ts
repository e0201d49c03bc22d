import { posix } from 'node:path';
import { type Host, ModuleError, type PlainObject, startFailure } from '@tsible/core/module';
import findGuardScript from './find-guard.sh';
import { existsInPlan } from './planned-guard.js';

export interface Guards {
  readonly creates: string | undefined;
  readonly removes: string | undefined;
}

interface Search {
  readonly cwd: string | undefined;
  /** Whether the paths are patterns, as they are for `command` but not for `script`. */
  readonly globs: boolean;
  /** The keys of the failure, if `cwd` cannot be entered. */
  readonly result?: PlainObject;
}

/** The guard that keeps the command from running, if one does. */
export async function findGuard(
  host: Host,
  guards: Guards,
  { cwd, globs, result }: Search,
): Promise<{ readonly option: keyof Guards; readonly path: string } | undefined> {
  const { creates = '', removes = '' } = guards;
  if (creates === '' && removes === '') return undefined;
  const { plan } = host;
  if (plan !== undefined) {
    const exists = (path: string): Promise<boolean> =>
      existsInPlan(host, plan, cwd && !path.startsWith('/') ? posix.join(cwd, path) : path, globs);
    if (creates !== '' && (await exists(creates))) return { option: 'creates', path: creates };
    return removes !== '' && !(await exists(removes)) ? { option: 'removes', path: removes } : undefined;
  }
  const found = await host.script(findGuardScript, [globs ? 'yes' : 'no', creates, removes], { cwd, onlyReads: true });
  const failure = startFailure({ argv: [], cwd }, found);
  if (failure !== undefined) throw new ModuleError('command-not-started', failure, { result });
  if (found.stdout === 'creates') return { option: 'creates', path: creates };
  return found.stdout === 'removes' ? { option: 'removes', path: removes } : undefined;
}
