import type { FileEntry, Host } from '@tsible/core/module';
import { detailsOf } from '../../shared/attributes.js';
import { foldersAbove, joinPath } from '../../shared/folders.js';
import type { Archive, Destination, UnarchiveContext } from './archive.js';
import { memberPath, writtenPaths } from './members.js';

export async function readDestination(context: UnarchiveContext, root: string, archive: Archive): Promise<Destination> {
  const { members } = archive;
  const paths = ['.', ...writtenPaths(members).filter((path) => path !== '')];
  const found = await readEntries(context, root, paths);
  const folders = new Set(
    members.flatMap((name) => [...foldersAbove(memberPath(name)), ...(name.endsWith('/') ? [memberPath(name)] : [])]),
  );
  const links = paths.filter((path) => folders.has(path) && found.get(path)?.stat.kind === 'link');
  const behind = await readEntries(
    context,
    root,
    links.map((path) => `${path}/.`),
  );
  const inside = archive.emptiesFolders ? await readTree(context.host, root) : [];
  return {
    root,
    before: new Map([...paths.map((path) => [path, found.get(path)] as const), ...behind, ...inside]),
    linkedFolders: new Set(links.filter((path) => behind.has(`${path}/.`))),
  };
}

/** Those of the paths below `root` that exist. */
export async function readEntries(
  { host, params }: UnarchiveContext,
  root: string,
  paths: readonly string[],
): Promise<Map<string, FileEntry>> {
  if (paths.length === 0) return new Map();
  const { bulk } = await host.files.inspect([], {
    bulk: { ...detailsOf(params), paths: paths.map((path) => joinPath(root, path)) },
  });
  return new Map(Array.from(bulk, ([path, entry]) => [path.slice(joinPath(root, '').length), entry]));
}

async function readTree(host: Host, path: string): Promise<ReadonlyMap<string, FileEntry>> {
  return (await host.files.inspect([{ path, tree: {} }])).files[0].tree;
}
