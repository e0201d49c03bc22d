import { posix } from 'node:path';
import { type Entry, type FileState, ModuleError, type ModuleResult } from '@tsible/core/module';
import { attributeChanges } from '../../shared/attributes.js';
import { describeFile } from '../../shared/describe.js';
import { joinPath } from '../../shared/folders.js';
import { type PlaceContext, place, readSite, type Source } from './place.js';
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
  const site = await readSite(context, posix.basename(src), {
    path: src,
    follow: true,
    checksums: ['sha1', 'md5'],
    tree,
  });
  const { file, also: original } = site;
  if (original?.followed === undefined) throw new ModuleError('source-missing', `Source ${src} not found`);
  if (!original.readable) throw new ModuleError('source-unreadable', `Source ${src} not readable`);
  if (original.isDirectory) return copyRemoteFolder(context, original, original.followed.mode);
  if (original.followed.kind !== 'file') throw new ModuleError('file-special', `Source ${src} is not a regular file`);
  const { checksums, followed } = original;
  const checksum = async (algorithm: 'sha1' | 'md5') => checksums.get(algorithm);
  const source = { origin: src, mode: followed.mode, content: { copyOf: src }, checksum };
  await options.verify(source);
  const named = { dest: file.path, src };
  if (file.stat && !context.params.force) {
    return { changed: false, msg: 'file already exists', ...named, ...describeFile(file.stat) };
  }
  const { path, diff, ...result } = await place(context, site, source);
  return {
    ...named,
    checksum: checksums.get('sha1'),
    md5sum: checksums.get('md5'),
    ...describeFile(file.stat),
    ...result,
  };
}

async function copyRemoteFolder(context: PlaceContext, original: FileState, mode: number): Promise<ModuleResult> {
  const { host, params, checkMode } = context;
  const src = original.path;
  if (original.treeFault)
    throw new ModuleError('source-unreadable', `Could not read all of ${src}: ${original.treeFault}`);
  const root = src.endsWith('/') ? params.dest : joinPath(params.dest, posix.basename(src));
  const plan = await planTree(context, root, itemsOf(original), { keepModes: true });
  // Ansible gives `mode` to one folder only: the outermost of those that the copy is made in.
  const top = plan.root.missingParents.length > 0 && root !== params.dest ? params.dest : root;
  const current = plan.root.followed ?? { ...plan.wanted.fresh('directory'), mode };
  const given = params.mode === 'preserve' ? mode : params.mode;
  const isNew = plan.root.followed === undefined;
  const changes = [...plan.changes];
  if (isNew) changes.push({ kind: 'set', paths: [root], attributes: { mode } });
  if (!isNew || !checkMode) changes.push(...attributeChanges(top, plan.wanted.with({ mode: given }).plan(current)));
  const changed = changes.length > 0;
  const { stat } = changed && !checkMode ? await host.files.change(changes, top) : plan.root;
  return { changed, dest: top, src, checksum: null, md5sum: null, ...describeFile(stat) };
}

function itemsOf({ path, tree }: FileState): TreeItem[] {
  return [...tree].flatMap(([name, entry]) => itemOf(name, joinPath(path, name), entry));
}

function itemOf(name: string, path: string, { stat: { kind, mode }, target, checksum }: Entry): TreeItem {
  if (kind === 'directory') return { kind, name, mode };
  if (kind === 'link' && target !== undefined) return { kind, name, target };
  if (checksum === undefined) throw new ModuleError('source-unreadable', `Source ${path} is not a readable file`);
  return {
    kind: 'file',
    name,
    open: () => ({ origin: path, mode, content: { copyOf: path }, checksum: async () => checksum }),
  };
}
