import { accessSync, constants, readdirSync, type Stats, statSync } from 'node:fs';
import { extname, isAbsolute, join, resolve } from 'node:path';
import { didYouMean, TsibleError } from '../errors/index.js';
import { type EnvironmentVariables, expandIfRooted } from '../text/index.js';
import { compareText } from '../values/index.js';

export const YAML_EXTENSIONS: readonly string[] = ['.yml', '.yaml', '.json'];

function stat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // A component of the path is a file or is unreadable, so the path counts as missing.
    return undefined;
  }
}

export const exists = (path: string): boolean => stat(path) !== undefined;
export const isFile = (path: string): boolean => stat(path)?.isDirectory() === false;
export const isDirectory = (path: string): boolean => stat(path)?.isDirectory() === true;

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

/** The names in a folder, sorted; none if there is no such folder. */
export function listDirectory(path: string): string[] {
  return isDirectory(path) ? readdirSync(path).sort(compareText) : [];
}

export function expandHome(path: string, home: string | undefined): string {
  return home === undefined ? path : path.replace(/^~(?=\/|$)/, () => home);
}

/** Expands the name of a file that is about to be sought (`flow/home-and-variables-in-paths`). */
export function expandName(name: string, env: EnvironmentVariables): string {
  return expandHome(expandIfRooted(name, env), env.HOME);
}

/**
 * The paths where Ansible searches for a task's file: under `folder` of each search directory, then in that directory
 * itself.
 */
export function searchCandidates(searchPath: readonly string[], folder: string, name: string): string[] {
  if (isAbsolute(name)) return [resolve(name)];
  const places = searchPath.flatMap((directory) => [resolve(directory, folder, name), resolve(directory, name)]);
  return [...new Set(places)];
}

/** The first candidate that exists. The error lists them all, and suggests a similar name from their directories. */
export function firstExisting(candidates: readonly string[], name: string, accept = exists): string {
  const found = candidates.find(accept);
  if (found !== undefined) return found;
  const neighbours = candidates.flatMap((candidate) => listDirectory(join(candidate, '..')));
  const searched = `Searched: ${[...new Set(candidates)].join(', ')}`;
  const suggestion = didYouMean(name.split('/').at(-1) ?? name, neighbours);
  throw new TsibleError('file-missing', `Could not find or access '${name}' on the controller.`, {
    hint: suggestion === undefined ? searched : `${suggestion} ${searched}`,
  });
}

/** The files that hold the variables of `name`: `name.yml` and its like, or all that are in the folder `name`. */
export function variableFiles(directory: string, name: string, extensions: readonly string[]): string[] {
  const found = extensions.map((extension) => join(directory, name + extension)).find(exists);
  if (found === undefined) return [];
  return isDirectory(found) ? variableFilesIn(found, extensions) : [found];
}

function variableFilesIn(directory: string, extensions: readonly string[]): string[] {
  return listDirectory(directory)
    .filter((name) => !name.startsWith('.') && !name.endsWith('~'))
    .flatMap((name) => {
      const path = join(directory, name);
      if (isDirectory(path)) return extname(name) === '' ? variableFilesIn(path, extensions) : [];
      return extensions.includes(extname(name)) ? [path] : [];
    });
}
