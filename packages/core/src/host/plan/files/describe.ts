// Answers a query about a path from the planned tree, as `inspect` does from the real host.
import { posix } from 'node:path';
import type { Details, FileQuery, FileState } from '../../files/index.js';
import { type FileAccess, withNames } from './access.js';
import { listPlanned } from './listing.js';
import { type FileNode, permits, withFlagChanges } from './node.js';
import { contentOf } from './read-content.js';
import type { Place } from './walk.js';

/** A path itself, and what it leads to. */
export interface Ends {
  readonly own: Place;
  readonly followed: Place;
}

export async function describePlanned(access: FileAccess, query: FileQuery, ends: Ends): Promise<FileState> {
  const { own, followed } = ends;
  const { path, follow, resolve } = query;
  const isLink = own.node?.stat.kind === 'link';
  const stat = own.node && (await withNames(access, own.node.stat));
  const end = followed.node;
  const may = (right: 'read' | 'write' | 'execute'): boolean =>
    end !== undefined && permits(end.stat, access.actor, right);
  const isResolved = own.node !== undefined && (resolve === 'any' || (isLink && Boolean(follow || resolve)));
  const isRead = end?.stat.kind === 'file' && may('read') && (follow || !isLink);
  const listed = query.tree && end?.stat.kind === 'directory' ? await listPlanned(access, followed, query.tree) : {};
  return {
    ...(await detailsOf(access, query, own.node)),
    ...(isRead ? await contentOf(access, query, end) : { content: undefined, checksums: new Map() }),
    ...(own.node ? { missingParents: [], ancestor: undefined } : await parentsOf(access, query)),
    path,
    stat,
    followed: isLink ? (follow && end ? await withNames(access, end.stat) : undefined) : stat,
    realPath: isResolved ? followed.path : path,
    resolves: end !== undefined,
    isDirectory: end?.stat.kind === 'directory',
    readable: may('read'),
    writable: may('write'),
    executable: may('execute'),
    mime: undefined,
    denied: own.fault === 'denied',
    belowFile: own.fault === 'below-file' && !(await isFileWithSlash(access, path)),
    linkFault: linkFaultOf(isLink && follow ? followed : own, isLink),
    tree: new Map(),
    treeFault: undefined,
    ...listed,
  };
}

function linkFaultOf({ fault }: Place, isLink: boolean): string | undefined {
  if (fault === 'loop') return 'Too many levels of symbolic links';
  return isLink && fault === 'below-file' ? 'Not a directory' : undefined;
}

/** Such a path is missing, although all that is above it is a directory. */
async function isFileWithSlash(access: FileAccess, path: string): Promise<boolean> {
  const parent = await access.findings.machine.files.place(access, posix.dirname(path), true);
  return parent.node?.stat.kind === 'directory';
}

async function parentsOf(
  access: FileAccess,
  { path, ancestor }: FileQuery,
): Promise<Pick<FileState, 'missingParents' | 'ancestor'>> {
  const missingParents: string[] = [];
  for (let parent = posix.dirname(path); ; parent = posix.dirname(parent)) {
    const { node } = await access.findings.machine.files.place(access, parent, true);
    if (node !== undefined || parent === posix.dirname(parent))
      return { missingParents, ancestor: ancestor && node?.stat.kind === 'directory' ? node.stat : undefined };
    missingParents.unshift(parent);
  }
}

async function detailsOf({ files }: FileAccess, query: FileQuery, node: FileNode | undefined): Promise<Details> {
  const { flags, defaultLabel } = query;
  const path = flags || defaultLabel ? node?.real?.path : undefined;
  const real = path === undefined ? undefined : (await files.inspect([{ path, flags, defaultLabel }])).files[0];
  const hasFlags = flags && node !== undefined && node.target === undefined;
  return {
    target: node?.target,
    flags: hasFlags ? withFlagChanges(real?.flags ?? '', node.flagChanges) : undefined,
    version: real?.version,
    defaultLabel: real?.defaultLabel,
  };
}
