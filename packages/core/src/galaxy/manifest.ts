// A collection's metadata: MANIFEST.json and FILES.json once it is built, galaxy.yml before.
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isDirectory, isFile } from '../files/index.js';
import { globToRegExp } from '../text/index.js';
import { asWritten, Dict, dictFromPlain, parseJson, type Raw, toJson, writtenText } from '../values/index.js';
import { at, type Context, galaxyError, listAt, textAt } from './context.js';
import { COLLECTION_NAME, type CollectionRequirement, collectionRequirement } from './requirements.js';
import { isInside, refuseLinksOut } from './sources.js';
import { isVersion } from './versions.js';

const NEVER_BUILT = [
  'galaxy.yml',
  'MANIFEST.json',
  'FILES.json',
  '.git',
  '*/.git',
  '*.pyc',
  '*.retry',
  '*__pycache__',
  'tests/output',
];

/** The fields that MANIFEST.json has even if galaxy.yml leaves them out. */
const LIST_FIELDS = ['authors', 'license', 'tags'];
const TEXT_FIELDS = ['readme', 'description', 'license_file', 'repository', 'documentation', 'homepage', 'issues'];

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly dependencies: readonly CollectionRequirement[];
}

export function isBuilt(folder: string): boolean {
  return isFile(join(folder, 'MANIFEST.json'));
}

export function isCollection(folder: string): boolean {
  return isBuilt(folder) || isFile(join(folder, 'galaxy.yml'));
}

export function readManifest(folder: string, { loader }: Context): Manifest {
  const info = isBuilt(folder)
    ? at(readJson(folder, 'MANIFEST.json'), 'collection_info')
    : loader.load(join(folder, 'galaxy.yml'));
  return manifestOf(info);
}

export function manifestOf(info: Raw | undefined): Manifest {
  const name = `${textAt(info, 'namespace') ?? ''}.${textAt(info, 'name') ?? ''}`;
  if (!COLLECTION_NAME.test(name))
    throw galaxyError('collection-invalid', `A collection gives its name as '${name}', which is none.`);
  // A source tree often has no version until it is released.
  const version = textAt(info, 'version') ?? '0.0.0';
  if (!isVersion(version))
    throw galaxyError('collection-invalid', `${name} gives its version as '${version}', which is none.`);
  return { name, version, dependencies: dependenciesIn(info) };
}

export function dependenciesIn(info: Raw | undefined): CollectionRequirement[] {
  const listed = at(info, 'dependencies');
  return Array.from(listed instanceof Dict ? listed : [], ([name, version]) =>
    collectionRequirement(Dict.from<Raw>({ name, version })),
  );
}

/** Checks a built collection against its own checksums. */
export function verify(folder: string, name: string): void {
  refuseLinksOut(folder, name);
  const check = (entry: Raw | undefined): void => {
    const [file = '', expected] = [textAt(entry, 'name'), textAt(entry, 'chksum_sha256')];
    const path = resolve(folder, file);
    if (expected !== undefined && !(isInside(folder, path) && isFile(path) && checksum(path) === expected))
      throw galaxyError(
        'checksum-mismatch',
        `'${file}' of ${name} is missing, or does not have the checksum that its manifest gives.`,
      );
  };
  check(at(readJson(folder, 'MANIFEST.json'), 'file_manifest_file'));
  listAt(readJson(folder, 'FILES.json'), 'files').forEach(check);
}

/** Copies a source tree to `folder`, as `ansible-galaxy collection build` would pack it. */
export function build(tree: string, folder: string, { name, version }: Manifest, { loader }: Context): void {
  const info = new Dict(loader.loadVariables(join(tree, 'galaxy.yml')));
  if (at(info, 'manifest') !== undefined)
    throw galaxyError('collection-invalid', `'manifest' in the galaxy.yml of ${name} is not implemented.`);
  const archives = `${name.replace('.', '-')}-*.tar.gz`;
  const ignored = [...NEVER_BUILT, archives, ...listAt(info, 'build_ignore').map(writtenText)].map(globToRegExp);
  const filter = (path: string): boolean => path === tree || !ignored.some((glob) => glob.test(relative(tree, path)));
  cpSync(tree, folder, { recursive: true, verbatimSymlinks: true, filter });
  refuseLinksOut(folder, name);
  const files = ['.', ...readdirSync(folder, { recursive: true }).map(String).sort()].map((file) =>
    describe(folder, file),
  );
  writeFileSync(join(folder, 'FILES.json'), toJson(dictFromPlain({ files, format: 1 }), { indent: ' ' }));
  info.delete('build_ignore');
  for (const key of LIST_FIELDS) {
    const value = at(info, key) ?? [];
    info.set(key, Array.isArray(value) ? value : [writtenText(value)]);
  }
  for (const key of TEXT_FIELDS) info.set(key, at(info, key) ?? null);
  const collection_info = asWritten(
    info.set('version', version).set('dependencies', at(info, 'dependencies') ?? new Dict()),
  );
  const manifest = dictFromPlain({ collection_info, file_manifest_file: describe(folder, 'FILES.json'), format: 1 });
  writeFileSync(join(folder, 'MANIFEST.json'), toJson(manifest, { indent: ' ' }));
}

function describe(folder: string, name: string): Dict {
  const path = join(folder, name);
  const digest = isFile(path) ? checksum(path) : null;
  return Dict.from({
    name,
    ftype: isDirectory(path) ? 'dir' : 'file',
    chksum_type: digest && 'sha256',
    chksum_sha256: digest,
    format: 1,
  });
}

function checksum(path: string): string {
  return createHash('sha256').update(readFileSync(path)).digest('hex');
}

function readJson(folder: string, name: string): Raw {
  try {
    return parseJson(readFileSync(join(folder, name), 'utf8'));
  } catch {
    throw galaxyError('collection-invalid', `${join(folder, name)} is missing, or is not JSON.`);
  }
}
