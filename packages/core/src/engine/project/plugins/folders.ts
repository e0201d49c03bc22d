import { join, parse } from 'node:path';
import type { Settings } from '../../../config/index.js';
import { isDirectory, isFile, listDirectory, readBytes } from '../../../files/index.js';

/** Hidden files, leftovers of a patch, and Windows' modules. */
const NOT_PLUGINS = /^[._]|\.(?:orig|cfg|ps1)$/;

/** The plugin files in a directory, by plugin name. For modules, `module_ignore_exts` applies. */
export function pluginFiles(
  folder: string,
  kind: 'python' | Pick<Settings, 'moduleIgnoreExtensions'>,
): [name: string, path: string][] {
  return listDirectory(folder)
    .filter((name) => !NOT_PLUGINS.test(name))
    .filter((name) =>
      kind === 'python' ? name.endsWith('.py') : !kind.moduleIgnoreExtensions.some((end) => name.endsWith(end)),
    )
    .map((name): [string, string] => [parse(name).name, join(folder, name)])
    .filter(([, path]) => isFile(path) && !isJavaScriptPlugin(path));
}

/**
 * JavaScript plugins are loaded by the library. With a `#!` line, the file is an ordinary module that runs on the host.
 */
function isJavaScriptPlugin(path: string): boolean {
  return /\.[cm]?js$/.test(path) && readBytes(path).toString('latin1', 0, 2) !== '#!';
}

/** The folders that a setting names, and those up to two levels inside them. */
export function withSubfolders(folders: readonly string[], depth = 2): string[] {
  if (depth === 0) return [...folders];
  return folders.flatMap((folder) => {
    const inner = listDirectory(folder).map((name) => join(folder, name));
    return [folder, ...withSubfolders(inner.filter(isDirectory), depth - 1)];
  });
}
