import { posix } from 'node:path';
import {
  type FileEntry,
  type FileState,
  type Identity,
  ModuleError,
  type ModuleResult,
  type Value,
} from '@tsible/core/module';
import { attributeChanges, type Subject } from '../../shared/attributes.js';
import { describeFile } from '../../shared/describe.js';
import { changeOrCleanUp, joinPath } from '../../shared/folders.js';
import { parseMode } from '../../shared/mode.js';
import { hasMd5 } from '../../shared/source.js';
import { modeFor, type PlaceContext, place, readDestination, type Source } from './place.js';
import { planTree, type TreeItem } from './tree.js';

export interface RemoteOptions {
  readonly src: string;
  readonly followLinks: boolean;
  verify(source: Source): Promise<void>;
}

/** Copies a file or a folder that is on the target already. */
export async function copyRemote(context: PlaceContext, options: RemoteOptions): Promise<ModuleResult> {
  const { src, followLinks } = options;
  const tree = { checksum: 'sha1', follow: followLinks } as const;
  const site = await readDestination(context, posix.basename(src), {
    path: src,
    follow: true,
    checksums: hasMd5() ? ['sha1', 'md5'] : ['sha1'],
    tree,
  });
  const { file, also: original } = site;
  if (original?.followed === undefined) throw new ModuleError('source-missing', `Source ${src} not found`);
  if (!original.readable) throw new ModuleError('source-unreadable', `Source ${src} not readable`);
  if (original.isDirectory) return copyRemoteFolder(context, original, original.followed.mode);
  if (original.followed.kind !== 'file') throw new ModuleError('file-special', `Source ${src} is not a regular file`);
  const { checksums, followed } = original;
  const checksum = async (algorithm: 'sha1' | 'md5') => checksums.get(algorithm);
  const source = { origin: src, mode: followed.mode, content: { copyOf: src, keepsTimes: true }, checksum };
  await options.verify(source);
  const named = { dest: file.path, src };
  if (file.stat && !context.params.force) {
    return { changed: false, msg: 'file already exists', ...named, ...describeFile(file.stat) };
  }
  // For an existing file, Ansible looks up the owner in check mode too.
  if (file.stat) site.wanted.plan(file.stat);
  const { path, diff, ...result } = await place(context, site, source);
  return {
    ...named,
    checksum: checksums.get('sha1'),
    md5sum: checksums.get('md5') ?? null,
    ...describeFile(file.stat),
    ...result,
  };
}

async function copyRemoteFolder(context: PlaceContext, original: FileState, mode: number): Promise<ModuleResult> {
  const { host, params, checkMode } = context;
  const src = original.path;
  const root = src.endsWith('/') ? params.dest : joinPath(params.dest, posix.basename(src));
  const [there] = params.force ? [] : (await host.files.inspect([{ path: root }])).files;
  const named = (path: string, isFolder: boolean): string =>
    isFolder && src.endsWith('/') ? joinPath(path, '') : path;
  if (there?.resolves)
    return {
      changed: false,
      msg: 'file already exists',
      dest: named(root, there.isDirectory),
      src,
      ...describeFile(there.stat),
    };
  if (!params.dest.endsWith('/')) await requireFolderOf(context);
  if (original.treeFault)
    throw new ModuleError('source-unreadable', `Could not read all of ${src}: ${original.treeFault}`);
  // Ansible ignores both modes for the directory's content. With `directory_mode`, they apply as its manual says.
  const keepModes = (params.directory_mode ?? '') === '';
  // Ansible treats a missing `dest/` as a new directory to copy into, not as a copy of the source.
  const isCopied = !root.endsWith('/');
  const rules = {
    isRemote: true,
    keepModes,
    rootMode: keepModes && isCopied ? mode : undefined,
    isRootCopied: isCopied,
  };
  const plan = await planTree(context, root, itemsOf(original, keepModes), rules);
  const isInsideNew = plan.root.missingParents.length > 0 && root !== params.dest && !params.dest.endsWith('/');
  const top = isInsideNew ? params.dest : root;
  const fresh = plan.wanted.fresh('directory', plan.root.ancestor);
  const current = plan.root.followed ?? { ...fresh, mode: (isInsideNew ? undefined : rules.rootMode) ?? fresh.mode };
  const topMode = keepModes ? folderMode(modeFor(params.mode, mode), current, await host.identity()) : undefined;
  const own =
    plan.root.followed || !checkMode
      ? attributeChanges(joinPath(top, '.'), plan.wanted.with({ mode: topMode }).plan(current))
      : [];
  const changes = [...plan.changes, ...own];
  const changed = changes.length > 0;
  const dest = named(top, plan.root.isDirectory);
  const { stat } =
    changed && !checkMode
      ? await changeOrCleanUp(host, changes, dest)
      : { stat: dest.endsWith('/') ? plan.root.followed : plan.root.stat };
  return { changed, dest, src, checksum: null, md5sum: null, ...describeFile(stat) };
}

/** Parent directories are created only for a `dest` with a trailing slash. */
async function requireFolderOf({ host, params: { dest } }: PlaceContext): Promise<void> {
  const folder = posix.dirname(dest);
  if ((await host.files.inspect([], { exists: [folder] })).existing.size === 0)
    throw new ModuleError('dest-folder-missing', `Destination directory ${folder} does not exist`);
}

/**
 * Without `directory_mode`, Ansible gives `mode` to the outermost directory. A mode meant for files gains execute bits,
 * so that the directory stays searchable.
 */
function folderMode(given: Value | undefined, { mode }: Subject, { umask }: Identity): number | undefined {
  const wanted = parseMode(given)?.({ mode, isDirectory: true, umask });
  return wanted === undefined || (wanted & 0o111) !== 0 ? wanted : wanted | ((wanted & 0o444) >> 2);
}

/** Sorted, so that what a failure leaves does not depend on the file system's order. */
function itemsOf({ path, tree }: FileState, keepsFolderModes: boolean): TreeItem[] {
  return [...tree]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, entry]) => itemOf(name, joinPath(path, name), entry, keepsFolderModes));
}

function itemOf(
  name: string,
  path: string,
  { stat: { kind, mode }, target, checksum }: FileEntry,
  keepsFolderModes: boolean,
): TreeItem {
  if (kind === 'directory') return keepsFolderModes ? { kind, name, mode } : { kind, name };
  if (kind === 'link' && target !== undefined) return { kind, name, target };
  if (checksum === undefined) throw new ModuleError('source-unreadable', `Source ${path} is not a readable file`);
  return {
    kind: 'file',
    name,
    open: () => ({ origin: path, mode, content: { copyOf: path }, checksum: async () => checksum }),
  };
}
