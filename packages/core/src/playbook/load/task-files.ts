import { dirname, join, resolve } from 'node:path';
import { checkLimit, ParseError, Position } from '../../errors/index.js';
import { expandName, firstExisting, isFile } from '../../files/index.js';
import type { Raw } from '../../values/index.js';
import type { Context } from '../model.js';
import type { Loading } from './environment.js';
import { kindOf } from './fields.js';

/** Finds the file of an import or include: in the preferred folders, and then beside the files that led here. */
export function findTaskFile(name: string, context: Context, { env, play }: Loading, by: 'import' | 'include'): string {
  const { files, role, roleFrom, isHandler } = context;
  const folders = isHandler ? ['handlers', 'tasks'] : ['tasks'];
  const beside = (chain: readonly string[]): string[] => chain.map((file) => dirname(file)).reverse();
  const directories = [
    ...preferredFolders(context, play.directory, by),
    ...beside(files.slice(role === undefined ? 0 : roleFrom + 1)),
    ...(role === undefined ? [] : [...folders.map((folder) => join(role.path, folder)), role.path]),
    ...beside(files),
    ...folders.map((folder) => join(play.directory, folder)),
  ];
  return firstExisting(
    directories.map((directory) => resolve(directory, expandName(name, env.processEnv))),
    name,
    isFile,
  );
}

/**
 * Where a file wins over one beside the file that names it. Ansible goes by how that file's own name was written, and
 * not by where it was found (`flow/task-files-of-one-name`).
 */
function preferredFolders(
  { role, writtenFolder, isHandler }: Context,
  playbookFolder: string,
  by: 'import' | 'include',
): string[] {
  if (role === undefined) return [resolve(playbookFolder, writtenFolder ?? '.'), playbookFolder];
  const own = isHandler ? 'handlers' : 'tasks';
  const around = (folder: string): string[] => [join(folder, own), folder];
  const written = around(resolve(role.path, own, writtenFolder ?? '.'));
  if (by === 'import' && writtenFolder !== undefined) return [...written, ...around(playbookFolder)];
  return [join(role.path, own), join(role.path, 'tasks'), role.path, ...around(playbookFolder), ...written];
}

/** The entries of a file of tasks, and the context inside it. */
export function openTaskFile(
  path: string,
  outer: Context,
  { env }: Loading,
): { entries: readonly Raw[]; context: Context } {
  const chain = outer.files.slice(outer.staticFrom);
  if (chain.includes(path)) {
    const cycle = [...chain.slice(chain.indexOf(path)), path].join(' -> ');
    throw new ParseError('import-cycle', `These files import each other without end: ${cycle}`);
  }
  checkLimit('include depth', outer.files.length, `Including '${path}'`, {
    hint: "If it includes itself, give the include a 'when' that becomes false.",
  });
  // An earlier task may have written the file of a dynamic include.
  const entries = (outer.staticFrom > 0 ? env.loader.reload(path) : env.loader.load(path)) ?? [];
  if (Array.isArray(entries)) return { entries, context: { ...outer, files: [...outer.files, path] } };
  throw new ParseError('tasks-not-list', `A file of tasks must hold a list, not ${kindOf(entries)}.`, {
    position: new Position(env.loader.source(path), 0),
    hint: "Start each task with '- '.",
  });
}
