import { dirname, join, resolve } from 'node:path';
import { checkLimit, ParseError, Position } from '../../errors/index.js';
import { firstExisting, isFile } from '../../files/index.js';
import type { Raw } from '../../values/index.js';
import type { Context } from '../model.js';
import type { Loading } from './environment.js';
import { kindOf } from './fields.js';

/** A dynamic include may call itself, as a way to loop; one that goes deeper than this never stops. */

/**
 * Finds the file of an import or include: beside the files that led here, in the role, beside the playbook.
 * An include tries the role first (`flow/include-search-paths`).
 */
export function findTaskFile(
  name: string,
  { files, role, roleFrom, isHandler }: Context,
  { play }: Loading,
  by: 'import' | 'include',
): string {
  const folders = isHandler ? ['handlers', 'tasks'] : ['tasks'];
  const beside = (chain: readonly string[]): string[] => chain.map((file) => dirname(file)).reverse();
  const inRole = role === undefined ? [] : [...folders.map((folder) => join(role.path, folder)), role.path];
  const directories = [
    ...(by === 'include' ? inRole.slice(0, 1) : []),
    ...beside(files.slice(role === undefined ? 0 : roleFrom + 1)),
    ...inRole,
    ...beside(files),
    play.directory,
    ...folders.map((folder) => join(play.directory, folder)),
  ];
  return firstExisting(
    directories.map((directory) => resolve(directory, name)),
    name,
    isFile,
  );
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
