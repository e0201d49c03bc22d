import { posix } from 'node:path';
import { type Host, ModuleError } from '@tsible/core/module';
import { foldersAbove, joinPath } from '../../shared/folders.js';
import type { Archive, Destination } from './archive.js';

/** A member's path below the destination. Tools drop a leading slash, and the destination itself is the empty name. */
export function memberPath(name: string): string {
  return posix.normalize(`/${name}`).replace(/^\/|\/$/g, '');
}

/** The members' paths, and those of the folders that they imply. A name that starts with `./`, or was stripped whole, implies the destination. */
export function writtenPaths(members: readonly string[]): string[] {
  const paths = members.map(memberPath).filter((path) => path !== '');
  const destination = members.some((name) => name === '' || name.startsWith('./')) ? [''] : [];
  return [...destination, ...new Set(paths.flatMap((path) => [...foldersAbove(path), path]))];
}

/**
 * Refuses members that would be written outside `root`, which is a real path: by `..`, through an existing link or one
 * in the archive, or as a hard link to a file outside.
 */
export async function checkContained(
  host: Host,
  { root, linkedFolders }: Destination,
  { members, links: ownLinks, trustsLinks }: Archive,
): Promise<void> {
  const climbing = members.find((name) => name.split('/').includes('..'));
  if (climbing !== undefined) throw escapes(climbing, root);
  const entered = new Set(members.map(memberPath).flatMap(foldersAbove));
  const searched = new Set(ownLinks.flatMap(({ original = '' }) => foldersAbove(memberPath(original))));
  const own = ownLinks.find(({ name }) => entered.has(memberPath(name)) || searched.has(memberPath(name)));
  if (own)
    throw new ModuleError(
      'archive-escapes',
      `The archive was not extracted: it goes through its own link ${own.name}.`,
    );
  const links = [...(trustsLinks ? [] : linkedFolders), ...[...searched].filter((path) => !entered.has(path))].map(
    (path) => joinPath(root, path),
  );
  if (links.length === 0) return;
  const { files } = await host.files.inspect(links.map((path) => ({ path, resolve: 'link' as const })));
  const outward = files.find(({ realPath }) => !joinPath(realPath, '').startsWith(joinPath(root, '')));
  const hint = 'To write through such a link, unpack a tar archive with --keep-directory-symlink in extra_opts.';
  if (outward) throw escapes(`${outward.path}, a link to ${outward.realPath},`, root, hint);
}

function escapes(what: string, root: string, hint?: string): ModuleError {
  return new ModuleError('archive-escapes', `The archive was not extracted: ${what} leads outside ${root}.`, { hint });
}
