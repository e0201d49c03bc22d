// What the text of a command or of a module's arguments says about the things that it may touch.
import { posix } from 'node:path';

const ABSOLUTE_PATH = /(?<![\w./~}-])(?<!:(?=\/\/))\/[^\s'"`;|&<>(),:=$]+/g;

/** A path with a glob stands for the directory above the glob. */
export function pathsIn(text: string): string[] {
  const paths = Array.from(text.matchAll(ABSOLUTE_PATH), ([path]) => posix.resolve(path.replace(/[^/]*[*?[{].*/s, '')));
  return [...new Set(paths)].filter((path) => path !== '/' && !isWithin(path, '/dev'));
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\w@][\w.@+-]*/g));
}

/** A folder that ends in a slash stands only for what is below it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Whether one of the paths is at or below the other. */
export function overlaps(one: string, other: string): boolean {
  return isWithin(one, other) || isWithin(other, one);
}
