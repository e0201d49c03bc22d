import { lstatSync, readdirSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Controller } from '@tsible/core/module';
import { openLocalFile, readLocal } from '../../shared/source.js';
import { uploadSource } from './place.js';
import type { TreeItem } from './tree.js';

export interface WalkOptions {
  readonly followLinks: boolean;
  readonly vault: Pick<Controller, 'decryptFile'> | undefined;
}

/** All that is under a folder of the controller, parents first. A link that is broken or circular stays a link. */
export function walkLocalTree(root: string, { followLinks, vault }: WalkOptions): TreeItem[] {
  const items: TreeItem[] = [];
  const walk = (below: string, above: readonly string[]): void => {
    const folder = join(root, below);
    for (const child of readLocal(folder, () => readdirSync(folder)).sort()) {
      const [name, path] = [join(below, child), join(folder, child)];
      const own = readLocal(path, () => lstatSync(path));
      const followed = own.isSymbolicLink() && followLinks ? reachable(path) : undefined;
      const stats = followed === undefined || above.includes(identify(followed)) ? own : followed;
      if (stats.isSymbolicLink()) items.push({ kind: 'link', name, target: readlinkSync(path) });
      else if (stats.isFile()) {
        items.push({
          kind: 'file',
          name,
          open: () => uploadSource(path, stats.mode & 0o7777, openLocalFile(path, vault)),
        });
      } else if (stats.isDirectory()) {
        items.push({ kind: 'directory', name });
        walk(name, [...above, identify(stats)]);
      }
    }
  };
  walk('', [identify(statSync(root))]);
  return items;
}

function reachable(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function identify({ dev, ino }: Stats): string {
  return `${dev}:${ino}`;
}
