// Fetches the content of a source into a staging directory.
import { mkdirSync, readdirSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { reasonOf } from '../errors/index.js';
import { exists, expandHome, isFile, outputOf } from '../files/index.js';
import { type Context, galaxyError } from './context.js';
import { type Access, download } from './download.js';
import type { Staging } from './staging.js';

export function localPath(source: string, { cwd, env }: Context): string {
  return source.startsWith('file://') ? fileURLToPath(source) : resolve(cwd, expandHome(source, env.HOME));
}

export async function unpack(archive: string, label: string, staging: Staging): Promise<string> {
  if (!isFile(archive)) throw galaxyError('file-missing', `There is no archive '${label}'.`);
  const { extract } = await import('tar');
  const folder = staging.fresh();
  mkdirSync(folder);
  try {
    // `strict` raises an error for each entry that tar would skip: one outside the directory, or a device.
    extract({
      file: archive,
      cwd: folder,
      sync: true,
      strict: true,
      preserveOwner: false,
      onReadEntry(entry) {
        entry.mode = entry.type === 'Directory' || (entry.mode ?? 0) & 0o100 ? 0o755 : 0o644;
      },
    });
  } catch (error) {
    throw galaxyError('archive-invalid', `Could not unpack ${label}: ${reasonOf(error)}.`);
  }
  return folder;
}

export async function unpackFrom(
  address: URL,
  { access, sha256 }: { readonly access?: Access; readonly sha256?: string | undefined },
  staging: Staging,
  context: Context,
): Promise<string> {
  const archive = staging.fresh();
  const digest = await download(address, archive, access, context);
  if (sha256 !== undefined && digest !== sha256.toLowerCase())
    throw galaxyError('checksum-mismatch', `The checksum of ${address} is ${digest}, but the server says ${sha256}.`);
  return unpack(archive, address.href, staging);
}

export async function checkOut(
  address: string,
  commit: string | undefined,
  staging: Staging,
  context: Context,
): Promise<string> {
  const folder = staging.fresh();
  const options = { cwd: context.cwd, signal: context.signal, env: { ...context.env, GIT_TERMINAL_PROMPT: '0' } };
  if (commit?.startsWith('-')) throw galaxyError('version-invalid', `'${commit}' is not a branch, tag or commit.`);
  try {
    await outputOf('git', ['clone', '--quiet', '--', address, folder], options);
    if (commit !== undefined) await outputOf('git', ['-C', folder, 'checkout', '--quiet', commit, '--'], options);
  } catch (error) {
    context.signal.throwIfAborted();
    throw galaxyError(
      'git-failed',
      `Could not check out ${address}. ${reasonOf(error).replace("The script 'git'", 'git')}`,
    );
  }
  rmSync(join(folder, '.git'), { recursive: true });
  return folder;
}

/** A link out of a role or collection would let it read, or have tsible write, any file of the user's. */
export function refuseLinksOut(folder: string, name: string, root = realpathSync(folder)): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(realpathSync(folder), entry.name);
    if (entry.isDirectory()) refuseLinksOut(path, name, root);
    if (!entry.isSymbolicLink()) continue;
    const target = exists(path) ? realpathSync.native(path) : resolve(dirname(path), readlinkSync(path));
    if (!isInside(root, target))
      throw galaxyError('archive-invalid', `The link '${relative(root, path)}' of ${name} leads outside it.`);
  }
}

export function isInside(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}
