// The controller's file system, as lookups, tests and includes see it.
import { lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { reasonOf, TsibleError, ValueError } from '../errors/index.js';
import { expandIfRooted, globToRegExp } from '../text/index.js';
import { compareText } from '../values/index.js';
import type { CallContext } from './call.js';
import { decodeText } from './python/codecs.js';
import type { TemplateEnvironment } from './templar.js';

/** `undefined` for a path that cannot be reached, whatever the reason, as in Python's `os.path`. */
export function statOf(path: string, { follow = true } = {}): Stats | undefined {
  try {
    return (follow ? statSync : lstatSync)(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function readControllerFile(path: string, { environment, onRead }: CallContext): Buffer {
  onRead?.('file', path);
  return orUnreadable(path, () => environment.readFile(path));
}

function orUnreadable<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof TsibleError) throw cause;
    throw new ValueError('unreadable-file', `Cannot read '${path}': ${reasonOf(cause)}.`, { cause });
  }
}

export function expandUser(path: string, { env }: TemplateEnvironment): string {
  return path.replace(/^~([^/]*)/, (whole, user: string) => {
    const home = user === '' ? (env.HOME ?? homedir()) : accounts('passwd').find(([name]) => name === user)?.[5];
    return home === '/' && path !== whole ? '' : (home ?? whole);
  });
}

/** The name of a user or group, or its number if it has none. */
export function accountName(database: 'passwd' | 'group', id: number): string | number {
  return accounts(database).find((fields) => fields[2] === String(id))?.[0] ?? id;
}

function accounts(database: string): string[][] {
  const path = `/etc/${database}`;
  return (statOf(path) ? readFileSync(path, 'utf8') : '').split('\n').map((line) => line.split(':'));
}

/** The paths where a lookup searches for a file: each directory of the search path, its `subfolder` first. */
export function candidatesFor(name: string, subfolder: string, { searchPath, environment }: CallContext): string[] {
  const path = expandUser(expandIfRooted(name, environment.env), environment);
  if (isAbsolute(path)) return [resolve(path)];
  return searchPath.flatMap((root) => [resolve(root, subfolder, path), resolve(root, path)]);
}

export function findFile(name: string, subfolder: string, context: CallContext): string | undefined {
  return context.once(`find ${subfolder} ${name}`, () =>
    candidatesFor(name, subfolder, context).find((path) => statOf(path) ?? context.onRead?.('missing', path)),
  );
}

export function requireFile(name: string, subfolder: string, context: CallContext): string {
  const path = findFile(name, subfolder, context);
  if (path !== undefined) return path;
  const hint = `It was sought at ${[...new Set(candidatesFor(name, subfolder, context))].join(', ')}.`;
  throw new ValueError('file-not-found', `the file '${name}' was not found`, { hint });
}

export function readFoundFile(name: string, context: CallContext, encoding?: string): string {
  return decodeText(readControllerFile(requireFile(name, 'files', context), context), encoding);
}

/** Sorted, so that a run does not depend on the order of a directory. */
export function listFolder(folder: string): string[] {
  return statOf(folder)?.isDirectory() ? readdirSync(folder).sort(compareText) : [];
}

/** Python's `glob.glob`, for files only. Relative matches stay relative. */
export function globFiles(pattern: string, cwd: string): string[] {
  const step = (paths: string[], part: string): string[] =>
    paths.flatMap((path) =>
      (/[*?[]/.test(part) ? matching(resolve(cwd, path), part) : [part]).map((name) => `${path}${name}/`),
    );
  const paths = pattern
    .split('/')
    .reduce(step, [''])
    .map((path) => path.slice(0, -1));
  return paths.filter((path) => statOf(resolve(cwd, path))?.isFile());
}

function matching(folder: string, pattern: string): string[] {
  const matcher = globToRegExp(pattern);
  return listFolder(folder).filter((name) => matcher.test(name) && (pattern.startsWith('.') || !name.startsWith('.')));
}

/** Where a lookup runs commands and creates files. */
export function playbookFolder({ searchPath, environment }: CallContext): string {
  return searchPath.at(-1) ?? environment.cwd;
}

export function isVaultFile(path: string): boolean {
  return orUnreadable(path, () => readFileSync(path, 'latin1')).startsWith('$ANSIBLE_VAULT');
}
