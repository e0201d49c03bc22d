import { posix } from 'node:path';
import {
  type FileQuery,
  type FileState,
  type Install,
  type ModuleContext,
  ModuleError,
  type ModuleResult,
  type Params,
  type ParamValues,
  param,
  type Upload,
  type Value,
} from '@tsible/core/module';
import { accountsOf, attributeChanges, detailsOf, WantedAttributes } from '../../shared/attributes.js';
import { describeFile, withResult } from '../../shared/describe.js';
import { MAX_DIFF_BYTES, replacementDiff } from '../../shared/diff.js';
import { changeOrCleanUp, joinPath, planFolders } from '../../shared/folders.js';
import { Checksums, digest, hasMd5 } from '../../shared/source.js';
import {
  destinationOf,
  inPlaceOfLink,
  planInstall,
  subjectOf,
  writeOptionsOf,
  writeParams,
} from '../../shared/write.js';

const strictFollow = param.bool({ default: false });

/** The options of the modules that put a whole file on the target. */
export const placeParams = {
  ...writeParams,
  dest: param.path({ required: true }),
  force: param.bool({ default: true, aliases: ['thirsty'] }),
  /** Undefined for an empty value, which Ansible reads as false unless the source is on the host. */
  follow: {
    ...strictFollow,
    convert: (value: Value) => (value === '' || value === null ? undefined : strictFollow.convert(value)),
  },
  directory_mode: param.raw(),
};

export type PlaceContext = Omit<ModuleContext<Params>, 'params'> & {
  readonly params: ParamValues<typeof placeParams>;
  /** A file that replaces a link inherits the attributes of the link's target. */
  readonly inheritsThroughLink?: boolean;
};

export interface Source {
  /** The `src` of the result, and the header of the diff. */
  readonly origin: string;
  /** What `mode: preserve` means. */
  readonly mode: number;
  readonly content: Install['content'];
  checksum(algorithm: 'sha1' | 'md5'): Promise<string | undefined>;
}

export function uploadSource(origin: string, mode: number, content: Upload): Source {
  if (Buffer.isBuffer(content)) return { origin, mode, content, checksum: (algorithm) => digest(content, algorithm) };
  // A large file is hashed while it is sent.
  const sums = new Checksums();
  const hashed = { length: content.length, open: () => sums.passing(content.open()) };
  return {
    origin,
    mode,
    content: hashed,
    checksum: async (algorithm) => sums[algorithm] ?? digest(content, algorithm),
  };
}

/** A file's destination, and its current state. */
export interface CopyDestination {
  readonly file: FileState;
  readonly wanted: WantedAttributes;
  /** The state of the path that was given as `also`. */
  readonly also: FileState | undefined;
  /** The file's directory. It is read only where Ansible's check mode tests it, which is for a source on the host. */
  readonly folder?: FileState | undefined;
}

/** If `dest` is a directory, the file is called `name` in it. Without a name, `dest` must be the file itself. */
export async function readDestination(
  context: PlaceContext,
  name: string | undefined,
  also?: FileQuery,
): Promise<CopyDestination> {
  const { params, host, diffMode, checkMode } = context;
  const { dest, follow } = params;
  const query = {
    ...detailsOf(params),
    follow: follow || diffMode || context.inheritsThroughLink,
    checksums: params.force ? (['sha1'] as const) : [],
    contentUpTo: diffMode ? MAX_DIFF_BYTES : undefined,
    ancestor: dest.endsWith('/') && !checkMode,
  };
  const inside = name === undefined ? [] : [{ ...query, path: joinPath(dest, name) }];
  const parent = also && checkMode ? [{ path: posix.dirname(dest) }] : [];
  const found = await host.files.inspect(
    [{ ...query, path: dest }, ...inside, ...parent, ...(also ? [also] : [])],
    accountsOf(params),
  );
  const [given] = found.files;
  const file = given.isDirectory || dest.endsWith('/') ? (name === undefined ? undefined : found.files[1]) : given;
  if (file === undefined) throw new ModuleError('dest-is-directory', 'can not use content with a dir as dest');
  const wanted = new WantedAttributes({ ...params, mode: undefined }, found, await host.identity());
  const folder = parent.length === 0 ? undefined : file === given ? found.files.at(-2) : given;
  return { file, wanted, folder, also: also === undefined ? undefined : found.files.at(-1) };
}

export function modeFor(given: Value | undefined, sourceMode: number): Value | undefined {
  return given === 'preserve' ? sourceMode : given;
}

/** Writes the source's content to the destination if needed, and sets the task's attributes. */
export async function place(context: PlaceContext, site: CopyDestination, source: Source): Promise<ModuleResult> {
  const { params, host, checkMode } = context;
  const { file } = site;
  if (file.linkFault && (params.follow || file.stat === undefined))
    throw new ModuleError('file-unreadable', `Could not follow ${file.path}: ${file.linkFault}`);
  // As in Ansible, a broken link is replaced also under `follow`.
  const destination = destinationOf(file, params.follow === true && file.resolves);
  const { path, stat } = destination;
  if (stat !== undefined && !params.force && (file.resolves || !params.follow))
    return { changed: false, dest: file.path, src: source.origin };
  if (stat?.kind === 'directory') throw new ModuleError('dest-is-directory', `Destination ${path} is a directory.`);
  const wanted = site.wanted.with({ mode: modeFor(params.mode, source.mode) });
  const checksum = stat?.kind === 'file' || 'copyOf' in source.content ? await source.checksum('sha1') : undefined;
  if (stat?.kind !== 'file' || file.checksums.get('sha1') !== checksum) {
    const withChecksum = async (): Promise<ModuleResult> => ({ checksum: checksum ?? (await source.checksum('sha1')) });
    const replaced = await replaceContent(context, { ...site, wanted }, source).catch(async (error: unknown) => {
      throw withResult(error, await withChecksum());
    });
    return checkMode ? replaced : { ...(await withChecksum()), ...replaced };
  }
  const plan = wanted.plan(subjectOf({ ...destination, stat }));
  const outcome = plan.changed && !checkMode ? await host.files.change(attributeChanges(path, plan), path) : { stat };
  const diff = { before: { path, ...plan.before }, after: { path, ...plan.after } };
  return { changed: plan.changed, checksum, dest: file.path, path, ...describeFile(outcome.stat), diff };
}

async function replaceContent(
  context: PlaceContext,
  { file, wanted, folder }: CopyDestination,
  source: Source,
): Promise<ModuleResult> {
  const { params, host, checkMode, diffMode } = context;
  const { origin, content } = source;
  const shown = { header: origin, content: Buffer.isBuffer(content) ? content : undefined };
  const diff = diffMode && !('copyOf' in content) ? [replacementDiff(file, shown)] : [];
  if (file.belowFile)
    throw new ModuleError('dest-folder-missing', `${posix.dirname(file.path)} already exists, and is not a directory.`);
  const isFollowed = params.follow === true && file.resolves;
  const isInFolder = !(isFollowed && file.stat?.kind === 'link');
  if (folder?.isDirectory && !folder.writable && isInFolder && !params.unsafe_writes)
    throw new ModuleError('dest-unwritable', `Destination ${posix.dirname(file.path)} not writable`);
  // In check mode, Ansible looks for the directory only when the source is on the host.
  const needsFolder = !params.dest.endsWith('/') && (!checkMode || folder !== undefined);
  if (needsFolder && file.missingParents.length > 0) throw missingFolder(file);
  if (checkMode) return { changed: true, diff };
  const folders = planFolders(file.missingParents, folderAttributes(wanted, params.directory_mode), file.ancestor);
  const destination =
    !isFollowed && context.inheritsThroughLink ? inPlaceOfLink(file) : destinationOf(file, isFollowed);
  // A link has no mode to keep, so a remote copy that replaces one uses its source's mode.
  const startMode = 'copyOf' in content && destination.stat?.kind === 'link' ? source.mode : undefined;
  const { install } = planInstall(destination, content, wanted, await writeOptionsOf(params, host), startMode);
  const { stat, backup } = await changeOrCleanUp(host, [...folders.changes, install], destination.path);
  const md5sum = hasMd5() ? ((await source.checksum('md5')) ?? null) : null;
  return {
    changed: true,
    dest: destination.path,
    src: origin,
    md5sum,
    backup_file: backup,
    ...describeFile(stat),
    diff,
  };
}

export function folderAttributes(wanted: WantedAttributes, mode: Value | undefined): WantedAttributes {
  return wanted.with({ mode, attributes: undefined });
}

export function missingFolder({ missingParents, denied }: FileState): ModuleError {
  const fault = denied ? 'is not accessible' : 'does not exist';
  return new ModuleError('dest-folder-missing', `Destination directory ${missingParents.at(-1)} ${fault}`);
}
