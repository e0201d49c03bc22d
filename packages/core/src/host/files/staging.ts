import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { pathWord, word } from './script.js';

/** A shell word for an unused file name. It starts with a dot, so that globs over configuration directories skip it. */
export function stageName(suffix = ''): string {
  return `"$_h"$$-${word(randomUUID().slice(0, 8) + suffix)}`;
}

/**
 * A shell word for the absolute path of `name` in the directory of `path`. It stays valid if the script changes
 * directory.
 */
export function stageBeside(path: string, name: string): string {
  return `${path.startsWith('/') ? '' : '$PWD/'}${word(posix.dirname(path))}/${name}`;
}

/** The commands that remove the staged files which dead shells left beside these paths. */
export function sweepCommands(paths: readonly string[]): string[] {
  return [...new Set(paths.map((path) => posix.dirname(path)))].map((folder) => `_sweep ${pathWord(folder)}`);
}
