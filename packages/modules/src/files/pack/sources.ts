import { posix } from 'node:path';
import { type FileState, globToRegExp, type Host, ModuleError } from '@tsible/core/module';
import { joinPath } from '../../shared/folders.js';
import expandGlobsScript from './expand-globs.sh';

export function isGlob(path: string): boolean {
  return /[*?]/.test(path);
}

export async function expandGlobs(host: Host, paths: readonly string[]): Promise<string[]> {
  const expand = async (path: string): Promise<string[]> =>
    isGlob(path)
      ? (await host.script(expandGlobsScript, [path.replaceAll('\\', '\\\\')])).stdout.split('\0').slice(0, -1)
      : [path];
  return (await Promise.all(paths.map(expand))).flat();
}

/**
 * The directory that names in the archive are relative to, with a trailing slash. A path that ends in a slash is its
 * own root.
 */
export function commonRoot(paths: readonly string[]): string {
  const folders = paths.map((path) => path.slice(0, path.lastIndexOf('/') + 1));
  let [root = ''] = folders;
  while (!folders.every((folder) => folder.startsWith(root))) root = root.replace(/[^/]*\/$/, '');
  return root;
}

/**
 * Each file, and all that is under each folder. The folders that the task names are not members themselves.
 * An exclusion is compared with the whole path, and with the name in the archive. */
export function membersOf(
  sources: readonly FileState[],
  exclusions: readonly string[],
  root: string,
  dest: string,
): string[] {
  const patterns = exclusions.map(globToRegExp);
  const paths = sources.flatMap(({ path, isDirectory, tree, treeFault }) => {
    if (treeFault !== undefined)
      throw new ModuleError('file-unreadable', `Could not read all of ${path}: ${treeFault}`);
    return isDirectory ? [...tree.keys()].sort().map((name) => joinPath(path, name)) : path;
  });
  const isExcluded = (path: string): boolean =>
    patterns.some((pattern) => pattern.test(path) || pattern.test(path.slice(root.length)));
  return [...new Set(paths)].filter((path) => posix.normalize(path) !== posix.normalize(dest) && !isExcluded(path));
}
