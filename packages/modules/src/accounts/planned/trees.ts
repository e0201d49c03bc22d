import type { Change, FileEntry, FileStat, Host } from '@tsible/core/module';
import { joinPath } from '../../shared/folders.js';

export interface Owner {
  readonly uid: number;
  readonly gid: number;
}

/** By path below its folder. */
export type Tree = ReadonlyMap<string, FileEntry>;

export async function readTree(host: Host, folder: string): Promise<Tree> {
  return (await host.files.inspect([{ path: folder, tree: {} }])).files[0].tree;
}

/** The changes that copy what is in `from` into the folder `to`, with its modes. Sockets and devices are left out. */
export function copyOfTree(tree: Tree, from: string, to: string, ownerOf: (stat: FileStat) => Owner): Change[] {
  const outermostFirst = [...tree].sort(([a], [b]) => a.length - b.length);
  return outermostFirst.flatMap(([name, { stat, target = '' }]): Change[] => {
    const [path, owner] = [joinPath(to, name), ownerOf(stat)];
    const attributes = { ...owner, mode: stat.mode };
    if (stat.kind === 'directory') return newFolder(path, attributes);
    if (stat.kind === 'link')
      return [
        { kind: 'link', path, target, hard: false },
        { kind: 'set', paths: [path], attributes: owner },
      ];
    const content = { copyOf: joinPath(from, name), keepsTimes: true };
    return stat.kind === 'file' ? [{ kind: 'install', path, content, replaces: undefined, attributes }] : [];
  });
}

/** It fails if the name is taken, as by a broken link. */
export function newFolder(path: string, attributes: Owner & { readonly mode: number }): Change[] {
  return [
    { kind: 'reserve', path, folder: true },
    { kind: 'set', paths: [path], attributes },
  ];
}
