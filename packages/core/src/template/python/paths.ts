// Python's `os.path`, where it differs from Node's.
import { readlinkSync } from 'node:fs';
import { posix } from 'node:path';
import { statOf } from '../controller-files.js';
import { strip } from './text.js';

const MAX_LINKS = 40;

export function splitPath(path: string, separators = '/'): [head: string, tail: string] {
  const cut = Math.max(...Array.from(separators, (separator) => path.lastIndexOf(separator))) + 1;
  return [strip(path.slice(0, cut), separators, 'end') || path.slice(0, cut), path.slice(cut)];
}

export function joinPath(parts: readonly string[]): string {
  return parts.reduce(
    (path, part) => (part.startsWith('/') ? part : /(?:^|\/)$/.test(path) ? path + part : `${path}/${part}`),
    '',
  );
}

export function normalPath(path: string): string {
  return (/^\/\/(?!\/)/.test(path) ? '/' : '') + posix.normalize(path).replace(/(?<=.)\/$/, '');
}

/** Follows the links that exist, and keeps the parts that do not. */
export function realPath(path: string, cwd: string, links = 0): string {
  return joinPath([cwd, path])
    .split('/')
    .reduce((folder, part) => {
      const next = posix.resolve(folder, part);
      const isLink = links < MAX_LINKS && statOf(next, { follow: false })?.isSymbolicLink();
      return isLink ? realPath(readlinkSync(next), folder, links + 1) : next;
    }, '/');
}

export function splitDrive(path: string): [drive: string, rest: string] {
  const drive = /^(?:[\\/]{2}(?:\?[\\/]UNC[\\/])?[^\\/]*(?:[\\/][^\\/]*)?|.:)/is.exec(path)?.[0] ?? '';
  return [drive, path.slice(drive.length)];
}
