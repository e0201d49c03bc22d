import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { pathWord, word } from './script.js';

/** The word for a free file name. Its dot keeps it out of the globs that read folders of settings. */
export function stageName(suffix = ''): string {
  return `"$_h"$$-${word(randomUUID().slice(0, 8) + suffix)}`;
}

/** The word for a path with that name beside `path`, which holds wherever the script then goes. */
export function stageBeside(path: string, name: string): string {
  return `${path.startsWith('/') ? '' : '$PWD/'}${word(posix.dirname(path))}/${name}`;
}

/** The commands that remove what dead shells have staged beside these paths. */
export function sweepCommands(paths: readonly string[]): string[] {
  return [...new Set(paths.map((path) => posix.dirname(path)))].map((folder) => `_sweep ${pathWord(folder)}`);
}
