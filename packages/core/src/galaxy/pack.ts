import { mkdtempSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reasonOf, TsibleError } from '../errors/index.js';
import { exists, isFile, listDirectory } from '../files/index.js';
import { at, type Context, galaxyError } from './context.js';
import { build, manifestOf } from './manifest.js';
import { Staging } from './staging.js';

const REQUIRED = ['namespace', 'name', 'version', 'readme', 'authors'];

/** Packs a collection's source tree into an archive in `destination`, as `collection build` does. */
export async function pack(
  tree: string,
  destination: string,
  context: Context,
): Promise<{ name: string; path: string }> {
  const file = join(tree, 'galaxy.yml');
  if (!isFile(file)) throw galaxyError('collection-invalid', `${tree} is not a collection: it has no galaxy.yml.`);
  const info = context.loader.load(file);
  const missing = REQUIRED.filter((key) => at(info, key) === undefined);
  if (missing.length > 0) throw galaxyError('collection-invalid', `${file} lacks ${missing.join(', ')}.`);
  const manifest = manifestOf(info);
  const path = join(destination, `${manifest.name.replace('.', '-')}-${manifest.version}.tar.gz`);
  if (exists(path) && !context.force)
    throw galaxyError('galaxy-occupied', `${path} exists already.`, { hint: '--force replaces it.' });
  const { create } = await import('tar');
  // The copy is outside the destination, which is often the source tree itself.
  const [copy, staging] = [mkdtempSync(join(tmpdir(), 'tsible-')), new Staging(destination)];
  try {
    build(realpathSync(tree), copy, manifest, context);
    const archive = staging.fresh();
    const names = [...new Set(['MANIFEST.json', 'FILES.json', ...listDirectory(copy)])];
    // tar reads a name that starts with `@` as another archive to include.
    const entries = names.map((name) => name.replace(/^@/, './@'));
    create({ file: archive, cwd: copy, sync: true, gzip: true, portable: true }, entries);
    renameSync(archive, path);
    return { name: manifest.name, path };
  } catch (cause) {
    if (cause instanceof TsibleError) throw cause;
    throw new TsibleError('file-unwritable', `Could not write '${path}': ${reasonOf(cause)}.`, { cause });
  } finally {
    rmSync(copy, { recursive: true, force: true });
    staging.discard();
  }
}
