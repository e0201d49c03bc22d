import { posix } from 'node:path';
import {
  type Change,
  type FileEntry,
  type FileState,
  type Host,
  linkDestination,
  ModuleError,
} from '@tsible/core/module';
import { accountsOf, attributeChanges, detailsOf, WantedAttributes } from '../../shared/attributes.js';
import { foldersAbove, joinPath, planFolders } from '../../shared/folders.js';
import { type Destination, planInstall, type WriteOptions, writeOptionsOf } from '../../shared/write.js';
import { NewFolders } from './new-folders.js';
import { folderAttributes, modeFor, type PlaceContext, type Source } from './place.js';
import { type Checksummed, checksumWhile, sumOf } from './sums.js';

/**
 * One item to copy, by its path relative to the source directory. A directory has a `mode` if it keeps the source's.
 */
export type TreeItem =
  | { readonly kind: 'directory'; readonly name: string; readonly mode?: number }
  | { readonly kind: 'link'; readonly name: string; readonly target: string }
  | { readonly kind: 'file'; readonly name: string; open(): Source };

/** How the attributes of a copy on the target differ from those of a copy from the controller. */
export interface TreeRules {
  /** If true, new content gets its source's mode, unless the task's mode applies. */
  readonly isRemote: boolean;
  /** If true, the task's `mode` is not applied to the files. */
  readonly keepModes: boolean;
  /** The mode of the root, if that is new and is to keep the source's. */
  readonly rootMode?: number | undefined;
  /**
   * Whether a new root counts as a copied directory. As in Ansible, only files in copied directories keep their times.
   */
  readonly isRootCopied?: boolean;
}

export interface TreePlan {
  readonly changes: Change[];
  readonly root: FileState;
  /** What is at each item's place now. */
  readonly found: ReadonlyMap<string, FileEntry>;
  readonly wanted: WantedAttributes;
}

interface ObservedTree extends TreeRules {
  readonly params: PlaceContext['params'];
  readonly wanted: WantedAttributes;
  readonly write: WriteOptions;
  /** The attributes for new paths. In check mode there are none, since their owner may not exist yet. */
  readonly forNew: WantedAttributes;
}

const HELD_BYTES = 16 * 1024;

/** Compares the items with what is under `root`, in one round trip, and plans only what differs. */
export async function planTree(
  { params, host, checkMode }: PlaceContext,
  root: string,
  items: readonly TreeItem[],
  rules: TreeRules,
): Promise<TreePlan> {
  const paths = items.map(({ name }) => joinPath(root, name));
  const folders = paths.filter((_, at) => items[at]?.kind === 'directory');
  const files = items.filter((item) => item.kind === 'file');
  const looking = host.files.inspect([{ path: root, follow: true, ancestor: true }], {
    ...accountsOf(params),
    bulk: { ...detailsOf(params), paths, checksum: params.force ? 'sha1' : undefined, names: files.length === 1 },
    exists: folders.map((folder) => `${folder}/.`),
  });
  const [found, sums] = await Promise.all([looking, checksumWhile(looking, params.force ? files : [])]);
  const [top] = found.files;
  if (top.belowFile) throw inTheWay(posix.dirname(top.missingParents[0] ?? root), 'directory');
  if (top.stat && !top.isDirectory) throw inTheWay(root, 'directory');
  await refuseFullFolders(
    host,
    items.flatMap(({ kind, name }) =>
      kind === 'link' && found.bulk.get(joinPath(root, name))?.stat.kind === 'directory' ? joinPath(root, name) : [],
    ),
  );
  const wanted = new WantedAttributes({ ...params, mode: undefined }, found, await host.identity());
  const forNew = checkMode ? wanted.with({ owner: undefined, group: undefined }) : wanted;
  const observed = { ...rules, params, wanted, forNew, write: await writeOptionsOf(params, host) };
  const changes = planFolders(
    top.stat ? [] : top.missingParents,
    folderAttributes(forNew, params.directory_mode),
    top.ancestor,
  ).changes;
  const newFolders = new NewFolders(forNew, params.directory_mode, top.followed ?? top.ancestor);
  if (!top.stat) changes.push(...newFolders.make(root, '.', rules.rootMode));
  // New files come last and together, so that they can travel as one stream.
  const newFiles: Change[] = [];
  const filled = new Set(files.flatMap(({ name }) => foldersAbove(name)));
  const copied = new Set(!top.stat && rules.isRootCopied ? ['.'] : []);
  for (const item of items) {
    const path = joinPath(root, item.name);
    const entry = found.bulk.get(path);
    if (item.kind === 'file') {
      const open = copied.has(posix.dirname(item.name)) ? () => keepingTimes(item.open()) : item.open;
      const place = { path, entry, parent: newFolders.parentOf(item.name) };
      (entry === undefined ? newFiles : changes).push(...(await planFile(observed, place, open, sums.get(item))));
    } else if (item.kind === 'link') changes.push(...planLink(observed, path, entry, item.target));
    else if (entry === undefined) {
      changes.push(...newFolders.make(path, item.name, item.mode));
      copied.add(item.name);
    } else if (!found.existing.has(`${path}/.`)) throw inTheWay(path, 'directory');
    else {
      newFolders.found(item.name, entry.stat);
      // When copying from the controller, Ansible does not change an existing directory that holds files.
      if (rules.isRemote || !filled.has(item.name)) changes.push(...planOldFolder(observed, path, entry));
    }
  }
  return { changes: [...changes, ...newFiles, ...newFolders.finalModes], root: top, found: found.bulk, wanted };
}

/** A link may replace a directory only if that is empty. */
async function refuseFullFolders(host: Host, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const { files } = await host.files.inspect(paths.map((path) => ({ path, tree: { depth: 1 } })));
  const full = files.find(({ tree }) => tree.size > 0);
  if (full) throw inTheWay(full.path, 'link');
}

function keepingTimes({ content, ...source }: Source): Source {
  return { ...source, content: 'copyOf' in content ? { ...content, keepsTimes: true } : content };
}

function planOldFolder(
  { wanted, params, isRemote }: ObservedTree,
  path: string,
  { stat, ...details }: FileEntry,
): Change[] {
  if (stat.kind === 'link') return [];
  const mode = isRemote ? undefined : params.directory_mode;
  return attributeChanges(path, folderAttributes(wanted, mode).plan({ ...stat, ...details }));
}

function planLink(
  { wanted, forNew, isRemote }: ObservedTree,
  path: string,
  entry: FileEntry | undefined,
  target: string,
): Change[] {
  if (entry?.target === target) return attributeChanges(path, wanted.plan(entry.stat));
  // As in Ansible, a link to itself does not replace what is there.
  if (isRemote && entry && posix.normalize(linkDestination(path, target)) === posix.normalize(path)) return [];
  const clear: Change[] = entry?.stat.kind === 'directory' ? [{ kind: 'remove-empty-folder', path }] : [];
  return [
    ...clear,
    { kind: 'link', path, target, hard: false },
    ...attributeChanges(path, forNew.plan(forNew.fresh('link'))),
  ];
}

async function planFile(
  observed: ObservedTree,
  { path, entry, parent }: Pick<Destination, 'path' | 'parent'> & { readonly entry: FileEntry | undefined },
  open: () => Source,
  summed: Checksummed | undefined,
): Promise<Change[]> {
  const { params, wanted, forNew, isRemote, keepModes, write } = observed;
  if (entry !== undefined && !params.force) return [];
  if (entry?.stat.kind === 'directory') throw inTheWay(path, 'file');
  if (entry?.stat.kind === 'link' && params.follow) {
    throw new ModuleError('option-unimplemented', `'follow' is not implemented for a link in a copied folder: ${path}`);
  }
  const modeOf = (source: Pick<Source, 'mode'>) => (keepModes ? undefined : modeFor(params.mode, source.mode));
  const known = entry && (summed ?? (await sumOf(open())));
  if (known && entry.checksum === known.checksum) {
    const { kind, mode, uid, gid, label } = entry.stat;
    const subject = { kind, mode, uid, gid, label, flags: entry.flags, defaultLabel: entry.defaultLabel };
    return attributeChanges(path, wanted.with({ mode: modeOf(known) }).plan(subject));
  }
  const source = open();
  const mode = modeOf(source);
  const destination = { path, stat: entry?.stat, details: entry, parent };
  return [
    planInstall(
      destination,
      unheld(source.content, open),
      forNew.with({ mode }),
      write,
      isRemote ? source.mode : undefined,
    ).install,
  ];
}

/**
 * Only small files stay in memory. Others are read again when they are sent, so that a large tree is never in memory at
 * once.
 */
function unheld(content: Source['content'], open: () => Source): Source['content'] {
  if (!Buffer.isBuffer(content) || content.length <= HELD_BYTES) return content;
  return {
    length: content.length,
    async *open() {
      const again = open().content;
      if (Buffer.isBuffer(again)) yield again;
    },
  };
}

function inTheWay(path: string, wanted: string): ModuleError {
  return new ModuleError('file-conflict', `${path} already exists, and is not a ${wanted}.`);
}
