import { join, parse } from 'node:path';
import { isDirectory, isFile, listDirectory, readBytes } from '../../files/index.js';

/** Documentation, backups and Windows' modules. */
const NOT_MODULES = /^[._]|~$|\.(?:pyc|pyo|swp|bak|orig|rpm|md|txt|rst|ya?ml|ini|cfg|ps1)$/;

/** The files in a folder of plugins, by the names that they answer to. */
export function pluginFiles(folder: string, kind: 'modules' | 'python'): [name: string, path: string][] {
  return listDirectory(folder)
    .filter((name) => !NOT_MODULES.test(name) && (kind === 'modules' || name.endsWith('.py')))
    .map((name): [string, string] => [parse(name).name, join(folder, name)])
    .filter(([, path]) => isFile(path) && !isJavaScriptPlugin(path));
}

/** The library loads those. With a `#!` line, the file is a program for the host like any other. */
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
