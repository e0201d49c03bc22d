import { type Host, ModuleError, type PlainObject, startFailure } from '@tsible/core/module';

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

// A pattern that matches nothing stays as it is, and must not then be taken for a name.
const FIND_GUARD = `
IFS=
exists() {
  case $globs$1 in
    yes*[*?]*|yes*\\[*\\]*) for path in $1; do [ "$path" != "$1" ] && { [ -e "$path" ] || [ -L "$path" ]; } && return; done; false ;;
    *) [ -e "$1" ] || [ -L "$1" ] ;;
  esac
}
globs=$1
if [ -n "$2" ] && exists "$2"; then printf creates; elif [ -n "$3" ] && ! exists "$3"; then printf removes; fi`;

/** The guard that keeps the command from running, if one does. */
export async function findGuard(
  host: Host,
  guards: Guards,
  { cwd, globs, result }: Search,
): Promise<{ readonly option: keyof Guards; readonly path: string } | undefined> {
  const { creates = '', removes = '' } = guards;
  if (creates === '' && removes === '') return undefined;
  const found = await host.script(FIND_GUARD, [globs ? 'yes' : 'no', creates, removes], { cwd, onlyReads: true });
  const failure = startFailure({ argv: [], cwd }, found);
  if (failure !== undefined) throw new ModuleError('command-not-started', failure, { result });
  if (found.stdout === 'creates') return { option: 'creates', path: creates };
  return found.stdout === 'removes' ? { option: 'removes', path: removes } : undefined;
}
