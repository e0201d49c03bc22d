import { lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Dict, Float, type Value } from '../../values/index.js';
import { accountName, findFile, listFolder, statOf } from '../controller-files.js';
import { arg, defineLookup } from '../define.js';

export const filetree = defineLookup({
  name: 'community.general.filetree',
  term: arg.str(),
  run(terms, _, context) {
    const byPath = new Map<string, Value>();
    for (const term of terms) {
      const found = findFile(term, 'files', context);
      if (found === undefined) continue;
      context.onRead?.('file', found);
      const root = term.endsWith('/') ? `${found}/` : found;
      // Of two trees that have the same path, the first wins.
      for (const path of walk(root, '').filter((entry) => !byPath.has(entry))) {
        const entry = describe(root, path);
        if (entry === undefined) context.warn(`The lookup 'filetree' passes over ${join(root, path)}, a special file.`);
        else byPath.set(path, entry);
      }
    }
    return [...byPath.values()];
  },
});

/** A folder's subfolders, then its files, then what is in each subfolder. Links are not followed. */
function walk(root: string, folder: string): string[] {
  const paths = listFolder(join(root, folder)).map((name) => join(folder, name));
  const folders = new Set(paths.filter((path) => statOf(join(root, path))?.isDirectory()));
  const inner = [...folders].filter((path) => !lstatSync(join(root, path)).isSymbolicLink());
  return [...folders, ...paths.filter((path) => !folders.has(path)), ...inner.flatMap((path) => walk(root, path))];
}

function describe(root: string, path: string): Dict | undefined {
  const full = join(root, path);
  const stats = lstatSync(full);
  const { uid, gid, size } = stats;
  if (!stats.isSymbolicLink() && !stats.isDirectory() && !stats.isFile()) return undefined;
  const kind = stats.isSymbolicLink() ? { state: 'link', src: readlinkSync(full) } : { state: 'file', src: full };
  return Dict.from({
    root,
    path,
    ...(stats.isDirectory() ? { state: 'directory' } : kind),
    uid,
    gid,
    owner: accountName('passwd', uid),
    group: accountName('group', gid),
    mode: `0${(stats.mode & 0o7777).toString(8).padStart(3, '0')}`,
    size,
    mtime: new Float(stats.mtimeMs / 1000),
    ctime: new Float(stats.ctimeMs / 1000),
  });
}
