// Answers queries about many paths from the planned tree.
import { posix } from 'node:path';
import type { EntryQuery, FileEntry, FileState, TreeQuery } from '../../files/index.js';
import { type FileAccess, withNames } from './access.js';
import { type FileNode, mayList, permits, withFlagChanges } from './node.js';
import { contentOf } from './read-content.js';
import { FAULTS } from './refusals.js';
import type { Place } from './walk.js';

export async function listPlanned(
  access: FileAccess,
  root: Place,
  query: TreeQuery,
): Promise<Pick<FileState, 'tree' | 'treeFault'>> {
  const { findings, files } = access;
  const tree = findings.machine.files;
  const found = new Map<string, FileNode>();
  let treeFault: string | undefined;

  async function visit(folder: FileNode, below: string, depth: number, above: readonly FileNode[]): Promise<void> {
    if (depth === 0) return;
    treeFault ??= await tree.list(files, folder, Number.isFinite(depth) ? depth : undefined);
    if (!mayList(folder.stat, access.actor)) {
      // With the right to read alone, find sees the names, and fails only on those of directories.
      const hasFolders = [...folder.children.values()].some(({ stat }) => stat?.kind === 'directory');
      if (hasFolders || !permits(folder.stat, access.actor, 'read'))
        treeFault ??= `find: '${posix.join(root.path, below)}': ${FAULTS.denied}`;
      return;
    }
    for (const [base, child] of [...folder.children]) {
      findings.noteUnknown(child.doubt?.cause);
      if (child.stat === undefined) continue;
      const name = posix.join(below, base);
      const isFollowed = child.target !== undefined && (query.follow || query.throughLinks);
      const { node: end = child, fault } = isFollowed ? await tree.place(access, `${root.path}/${name}`, true) : {};
      if (fault !== undefined) treeFault ??= `find: '${root.path}/${name}': ${FAULTS[fault]}`;
      if (fault === 'loop') continue;
      if (above.includes(end)) treeFault ??= `File system loop detected at ${name}`;
      else {
        found.set(name, query.follow ? end : child);
        if (end.stat.kind === 'directory') await visit(end, name, depth - 1, [...above, end]);
      }
    }
  }

  if (root.node !== undefined) await visit(root.node, '.', query.depth ?? Number.POSITIVE_INFINITY, [root.node]);
  return { tree: await entriesOf(access, found, query), treeFault };
}

/** What only the real host knows of the nodes is read in one round trip. */
export async function entriesOf(
  access: FileAccess,
  nodes: ReadonlyMap<string, FileNode>,
  { checksum, flags, defaultLabel }: EntryQuery,
): Promise<Map<string, FileEntry>> {
  const paths = checksum || flags || defaultLabel ? [...nodes.values()].flatMap(({ real }) => real?.path ?? []) : [];
  const bulk = { paths, checksum, flags, defaultLabel };
  const onHost = paths.length === 0 ? undefined : (await access.files.inspect([], { bulk })).bulk;
  const entries = new Map<string, FileEntry>();
  for (const [name, node] of nodes) {
    const real = onHost?.get(node.real?.path ?? '');
    const planned = checksum && node.content && (await contentOf(access, { checksums: [checksum] }, node));
    entries.set(name, {
      stat: await withNames(access, node.stat),
      target: node.target,
      checksum: planned ? planned.checksums.get(checksum) : real?.checksum,
      flags: flags && node.target === undefined ? withFlagChanges(real?.flags ?? '', node.flagChanges) : undefined,
      version: real?.version,
      defaultLabel: real?.defaultLabel,
    });
  }
  return entries;
}
