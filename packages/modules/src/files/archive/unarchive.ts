import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { defineAction, ModuleError, type ModuleResult, type Upload, withoutPassword } from '@tsible/core/module';
import { accountsOf, WantedAttributes } from '../../shared/attributes.js';
import { describeFile } from '../../shared/describe.js';
import { DOWNLOAD_SCHEMES, download } from '../../shared/http/download.js';
import { parseUrl } from '../../shared/http/options.js';
import { requireNotEmpty } from '../../shared/options.js';
import { makeScratch, removeAbandoned } from '../../shared/scratch.js';
import { openLocalFile } from '../../shared/source.js';
import { applyChanges } from '../../shared/text-file.js';
import { type Archive, type UnarchiveContext, unarchiveParams } from './archive.js';
import { readDestination } from './destination.js';
import { attributedPaths, extract, type Place, planAttributes } from './extract.js';
import { checkContained } from './members.js';
import { planExtraction } from './planned.js';
import { openTar } from './tar.js';
import { openZip } from './zip.js';

const DOWNLOAD_OPTIONS = {
  timeout: 10,
  use_proxy: true,
  use_netrc: true,
  force_basic_auth: false,
  decompress: true,
  http_agent: 'ansible-httpget',
  follow_redirects: 'urllib2',
  unredirected_headers: [],
} as const;

export const unarchive = defineAction({
  name: 'ansible.builtin.unarchive',
  controllerFile: { folder: 'files', option: 'src' },
  mayCreateFiles: true,
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'dest' },
  params: unarchiveParams,
  mutuallyExclusive: [
    ['include', 'exclude'],
    ['copy', 'remote_src'],
  ],
  // Hosts that delegate to one machine take a lock, or one's rollback could undo another's work.
  run: (context) => context.host.withLock(`unarchive ${context.params.dest}`, () => converge(context)),
});

async function converge(context: UnarchiveContext): Promise<ModuleResult> {
  const { params, host, checkMode } = context;
  const { dest, creates } = params;
  requireNotEmpty({ src: params.src, dest });
  const identity = await host.identity();
  const isRemote = params.remote_src ?? params.copy === false;
  const onTarget =
    isRemote && !params.src.includes('://') ? [posix.resolve(identity.cwd, await host.expandPath(params.src))] : [];
  const found = await host.files.inspect([{ path: dest, resolve: 'any' }], {
    ...accountsOf(params),
    exists: [creates ?? [], onTarget].flat(),
    temporaryIn: dest,
  });
  if (!checkMode && host.plan === undefined) await removeAbandoned(host, found.temporaryFolders);
  const work = creates && hash('sha256', `${dest}\0${creates}`).slice(0, 16);
  // After a crash, `creates` may exist although the extraction did not end.
  const isUnfinished = found.temporaryFolders.some((folder) => folder.work === work);
  if (creates && found.existing.has(creates) && !isUnfinished)
    return { changed: false, skipped: true, msg: `skipped, since ${creates} exists` };
  const [folder] = found.files;
  if (!folder.isDirectory) throw new ModuleError('dest-folder-missing', `dest '${dest}' must be an existing dir`);
  const wanted = new WantedAttributes(params, found, identity);
  const place = { root: folder.realPath, isWritable: folder.writable, wanted, work: work || undefined };
  const [path] = onTarget;
  if (path !== undefined && !found.existing.has(path))
    throw new ModuleError('source-missing', `Source '${params.src}' does not exist`);
  if (host.plan !== undefined) {
    const inProject = isRemote ? undefined : context.controller.findFile('files', params.src);
    return planExtraction(context, host.plan, { onHost: path, inProject }, place);
  }
  const result =
    path === undefined ? await unpackFromElsewhere(context, isRemote, place) : await unpack(context, path, place);
  if (work && !checkMode) await removeAbandoned(host, found.temporaryFolders, work);
  return { dest, src: withoutPassword(params.src), ...describeFile(folder.stat), ...result };
}

async function unpackFromElsewhere(context: UnarchiveContext, isUrl: boolean, place: Place): Promise<ModuleResult> {
  const { params, host, controller } = context;
  const viaScratch = async (archive: Upload): Promise<ModuleResult> => {
    const scratch = await makeScratch(host, { archive });
    return unpack(context, `${scratch.path}/archive`, place).finally(scratch.remove);
  };
  if (!isUrl)
    return viaScratch(openLocalFile(controller.findFile('files', params.src), params.decrypt ? controller : undefined));
  const request = { url: parseUrl(params.src, DOWNLOAD_SCHEMES), method: 'GET', headers: {} };
  const { succeeded, summary, content, release } = await download(
    context,
    { ...DOWNLOAD_OPTIONS, validate_certs: params.validate_certs },
    request,
  );
  if (!succeeded)
    throw new ModuleError('request-failed', `Failure downloading ${withoutPassword(params.src)}, ${summary}`);
  return viaScratch(content).finally(release);
}

async function openArchive(context: UnarchiveContext, path: string, root: string): Promise<Archive> {
  const errors: string[] = [];
  for (const open of [openZip, openTar]) {
    const opened = await open(context, path, root);
    if (typeof opened !== 'string') return opened;
    errors.push(opened);
  }
  throw new ModuleError(
    'archive-unreadable',
    `Failed to find handler for "${withoutPassword(context.params.src)}".\n${errors.join('\n')}`,
    {
      hint: 'The archive must be whole, and the host needs unzip or GNU tar with the right decompressor.',
    },
  );
}

async function unpack(context: UnarchiveContext, path: string, place: Place): Promise<ModuleResult> {
  const { params, host, checkMode } = context;
  const { root, wanted } = place;
  const archive = await openArchive(context, path, root);
  const { handler, members } = archive;
  // Ansible skips a tar archive in check mode (modules/unarchive-tar).
  if (checkMode && handler !== 'ZipArchive')
    return {
      changed: false,
      skipped: true,
      msg: 'remote module (unarchive) does not support check mode when using gtar',
    };
  const destination = await readDestination(context, root, archive);
  await checkContained(host, destination, archive);
  const differences = await archive.differences(destination);
  // An unknown owner must fail the task before anything is extracted.
  if (!checkMode) wanted.plan(wanted.fresh('file'));
  const extracted =
    differences.length > 0 && !checkMode ? await extract(context, archive, destination, place) : undefined;
  const present = attributedPaths(archive, destination).map((name) => [name, destination.before.get(name)] as const);
  const adjusted = extracted === undefined && (await applyChanges(context, planAttributes(root, present, wanted)));
  return {
    changed: differences.length > 0 || adjusted,
    handler,
    extract_results: extracted,
    files: params.list_files ? members : undefined,
    diff:
      differences.length > 0 && handler === 'ZipArchive'
        ? { prepared: differences.map((line) => `${line}\n`).join('') }
        : undefined,
  };
}
