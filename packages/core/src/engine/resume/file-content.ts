import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';

/**
 * After this many bytes, files are compared by size and date. Smaller ones are read, because a fresh checkout changes
 * dates.
 */
const MOST_BYTES_READ = 64 * 1024 * 1024;

/**
 * A digest that changes whenever the file, or anything under the directory, does. Undefined if the path does not exist.
 */
export function contentOf(root: string): string | undefined {
  const hash = createHash('sha256');
  let bytesLeft = MOST_BYTES_READ;

  function add(path: string, isRoot: boolean): void {
    const link = lstatSync(path).isSymbolicLink() ? readlinkSync(path) : '';
    const stats = statSync(path, { throwIfNoEntry: false });
    hash.update(`\0${path.slice(root.length)}\0${link}\0`);
    if (stats?.isDirectory() && (isRoot || link === '')) {
      for (const name of readdirSync(path).sort()) add(join(path, name), false);
    } else if (stats?.isFile()) {
      const isRead = stats.size <= bytesLeft;
      hash.update(`${stats.mode & 0o100} `).update(isRead ? readFileSync(path) : `${stats.size} ${stats.mtimeMs}`);
      if (isRead) bytesLeft -= stats.size;
    }
  }

  try {
    if (statSync(root, { throwIfNoEntry: false }) === undefined) return undefined;
    add(root, true);
  } catch (error) {
    // The task reports a file that it cannot read, and a different error counts as a change.
    hash.update(String((error as NodeJS.ErrnoException).code));
  }
  return hash.digest('hex');
}
