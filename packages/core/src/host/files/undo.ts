// Lets a program change a folder in place, as tar and unzip do, and puts the folder back if it fails.
import { posix } from 'node:path';
import type { Command, CommandResult } from '../command.js';
import { ModuleError } from '../module-error.js';
import { attributeCommands } from './attributes.js';
import evalScript from './eval.sh';
import { pathBatches, pathWord, type Shell } from './script.js';
import type { FileStat } from './stat.js';
import { makeTemporaryCommand, removeTemporaryCommand } from './temporary.js';
import undoRestoreScript from './undo-restore.sh';
import undoSaveScript from './undo-save.sh';

export interface UndoPlan {
  /** The folder that the program changes. */
  readonly root: string;
  /** A free temporary path, for the old files. On the same file system they take no space. */
  readonly store: string;
  /** Each path that the program may write, below `root` and parents first, with what is there now. `.` is the root. */
  readonly before: ReadonlyMap<string, FileStat | undefined>;
  /** The links among those paths that the program follows and does not replace. */
  readonly linkedFolders: ReadonlySet<string>;
  /** Files that this user could neither link to nor copy with their owner. They are moved, and a copy takes their place. */
  readonly foreign: ReadonlySet<string>;
  /** The program writes into the files that are there. Otherwise it replaces them, and a hard link keeps an old one. */
  readonly overwrites: boolean;
}

export interface Undoable {
  /** Saves the old files and runs the program. If that fails or is interrupted, the host itself undoes its work. */
  run(command: Command): Promise<CommandResult>;
  /** After a successful `run`, call either `undo` or `keep`. */
  undo(): Promise<void>;
  /** Flushes the `written` regular files to disk, and then drops the old ones. If it fails, `undo` is still possible. */
  keep(written: readonly string[]): Promise<void>;
}

/** Above this many files, one flush of their file system is quicker than one for each. */
const MOST_SINGLE_FLUSHES = 200;

const DISCARD = `_discard() { for _d; do ${removeTemporaryCommand('"$_d"')} || [ ! -e "$_d" ] || _whole=false; done; }`;

export function undoable(shell: Shell, plan: UndoPlan): Undoable {
  const root = pathWord(plan.root);
  const start = `_store=${pathWord(plan.store)}; _overwrites=${plan.overwrites}; cd ${root} || exit\n${undoRestoreScript.text}${DISCARD}`;
  const finish = async (text: string, first = ''): Promise<void> => {
    const { rc, stderr } = await shell.script(evalScript, [`${first}\n${start}\n${text}`]);
    if (rc !== 0)
      throw new ModuleError('file-change-failed', `Could not finish changing ${plan.root}: ${stderr.trim()}`);
  };
  return {
    run: ({ argv, ...options }) => shell.script(evalScript, [`${start}\n${runScript(plan)}`, ...argv], options),
    undo: () => finish(undoScript(plan), `[ -x ${root} ] || chmod u+x ${root}`),
    keep: (written) => finish(keepScript(written)),
  };
}

function runScript(plan: UndoPlan): string {
  const { added, replaced } = pathsOf(plan);
  const preparations = [
    ...each('_free', added),
    makeTemporaryCommand('"$_store"'),
    'mkdir "$_store/old"',
    ...each(
      '_save',
      replaced.filter((path) => !plan.foreign.has(path)),
    ),
  ];
  return `${undoSaveScript.text}
trap 'exit 143' HUP INT PIPE TERM
trap '_discard "$_store"' EXIT
${preparations.join(' &&\n')} || exit
_undo() {
${undoScript(plan)}
}
_status=
trap '_status=$?; trap "" HUP INT PIPE TERM; _undo; exit $_status' EXIT
${[...each('_move', [...plan.foreign]), '"$@"', ...each('_move_back', [...plan.foreign])].join(' &&\n')} || exit
trap - EXIT`;
}

/** Folders get their modes back first, so that they can be written to, and their times last. */
function undoScript(plan: UndoPlan): string {
  const { added, replaced, folders } = pathsOf(plan);
  const quietly = (commands: readonly string[]): string[] => commands.map((command) => `${command} 2>/dev/null`);
  return [
    '_whole=true',
    ...each('_remake', [...folders.keys()]),
    ...quietly(ownershipCommands(folders)),
    ...each('_discard', added),
    ...each('_restore', replaced),
    '$_whole || { echo "Not all could be put back. The old files are in $_store/old." >&2; rm -f "$_store/.owner"; exit 1; }',
    '_discard "$_store"',
    ...quietly([...folders].flatMap(([path, { mtime }]) => attributeCommands({ mtime }, pathWord(path)))),
    ':',
  ].join('\n');
}

function each(command: string, paths: readonly string[]): string[] {
  return pathBatches(paths).map((batch) => command + batch);
}

function ownershipCommands(folders: ReadonlyMap<string, FileStat>): string[] {
  const alike = new Map<string, { stat: FileStat; paths: string[] }>();
  for (const [path, stat] of folders) {
    const key = `${stat.uid} ${stat.gid} ${stat.mode}`;
    const group = alike.get(key) ?? { stat, paths: [] };
    group.paths.push(path);
    alike.set(key, group);
  }
  return [...alike.values()].flatMap(({ stat: { uid, gid, mode }, paths }) =>
    pathBatches(paths).flatMap((batch) => attributeCommands({ uid, gid, mode }, batch)),
  );
}

/** An old `sync` takes no operands, and would flush the whole machine. The program may have made the root read-only. */
function keepScript(written: readonly string[]): string {
  const flushes = written.length > MOST_SINGLE_FLUSHES ? ['sync -f .'] : each('sync', written);
  return `if sync --help 2>&1 | grep -q FILE; then { :\n${flushes.join('\n')}\n} 2>/dev/null; fi
if [ -w . ] || [ ! -O . ]; then _discard "$_store"; else chmod u+w . && _discard "$_store"; chmod u-w .; fi
:`;
}

function pathsOf({ before, linkedFolders }: UndoPlan): {
  added: string[];
  replaced: string[];
  folders: Map<string, FileStat>;
} {
  const paths = { added: [] as string[], replaced: [] as string[], folders: new Map<string, FileStat>() };
  for (const [path, stat] of before) {
    if (linkedFolders.has(path)) continue;
    if (stat?.kind === 'directory') paths.folders.set(path, stat);
    else if (stat !== undefined) paths.replaced.push(path);
    // A new folder is removed with all that is in it.
    else if (before.get(posix.dirname(path)) !== undefined) paths.added.push(path);
  }
  return paths;
}
