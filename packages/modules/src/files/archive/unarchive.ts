import { posix } from 'node:path';
import {
  commandFailure,
  defineAction,
  ModuleError,
  type ModuleResult,
  type PlainObject,
  type Upload,
  withoutPassword,
} from '@tsible/core/module';
import {
  accountsOf,
  attributeChanges,
  detailsOf,
  mergeAttributeChanges,
  WantedAttributes,
} from '../../shared/attributes.js';
import { describeFile } from '../../shared/describe.js';
import { joinPath } from '../../shared/folders.js';
import { DOWNLOAD_SCHEMES, download } from '../../shared/http/download.js';
import { parseUrl } from '../../shared/http/options.js';
import { makeScratch } from '../../shared/scratch.js';
import { openLocalFile } from '../../shared/source.js';
import { type Archive, type UnarchiveContext, unarchiveParams } from './archive.js';
import { checkContained, memberPath, writtenPaths } from './members.js';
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

interface Place {
  /** The real path of `dest`. */
  readonly root: string;
  readonly wanted: WantedAttributes;
}

export const unarchive = defineAction({
  name: 'ansible.builtin.unarchive',
  checkMode: true,
  params: unarchiveParams,
  mutuallyExclusive: [
    ['include', 'exclude'],
    ['copy', 'remote_src'],
  ],
  async run(context) {
    const { params, host } = context;
    const { dest, creates } = params;
    const { cwd } = await host.identity();
    const isRemote = params.remote_src ?? params.copy === false;
    const onTarget =
      isRemote && !params.src.includes('://') ? [posix.resolve(cwd, await host.expandPath(params.src))] : [];
    const found = await host.files.inspect([{ path: dest, resolve: 'any' }], {
      ...accountsOf(params),
      exists: [creates ?? [], onTarget].flat(),
    });
    if (creates !== undefined && found.existing.has(creates))
      return { changed: false, skipped: true, msg: `skipped, since ${creates} exists` };
    const [folder] = found.files;
    if (!folder.isDirectory) throw new ModuleError('dest-folder-missing', `dest '${dest}' must be an existing dir`);
    const place = { root: folder.realPath, wanted: new WantedAttributes(params, found, await host.identity()) };
    const [path] = onTarget;
    if (path !== undefined && !found.existing.has(path))
      throw new ModuleError('source-missing', `Source '${params.src}' does not exist`);
    const result =
      path === undefined ? await unpackFromElsewhere(context, isRemote, place) : await unpack(context, path, place);
    return { dest, src: withoutPassword(params.src), ...describeFile(folder.stat), ...result };
  },
});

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
  const complaints: string[] = [];
  for (const open of [openZip, openTar]) {
    const opened = await open(context, path, root);
    if (typeof opened !== 'string') return opened;
    complaints.push(opened);
  }
  throw new ModuleError(
    'archive-unreadable',
    `Failed to find handler for "${withoutPassword(context.params.src)}".\n${complaints.join('\n')}`,
    {
      hint: 'The archive must be whole, and the host needs unzip or GNU tar with the right decompressor.',
    },
  );
}

async function unpack(context: UnarchiveContext, path: string, { root, wanted }: Place): Promise<ModuleResult> {
  const { params, host, checkMode } = context;
  const archive = await openArchive(context, path, root);
  const { handler, members } = archive;
  // Ansible skips a tar archive in check mode (modules/unarchive-tar).
  if (checkMode && handler !== 'ZipArchive')
    return {
      changed: false,
      skipped: true,
      msg: 'remote module (unarchive) does not support check mode when using gtar',
    };
  const bulk = { ...detailsOf(params), paths: writtenPaths(members).map((name) => joinPath(root, name)) };
  const before = (await host.files.inspect([], { bulk })).bulk;
  await checkContained(host, root, archive, before);
  const present = members.flatMap((name) => {
    const entry = before.get(joinPath(root, memberPath(name)));
    return entry ? [[name, entry] as const] : [];
  });
  const differences = await archive.differences(new Map(present));
  // An unknown owner must fail the task before anything is extracted.
  if (!checkMode) wanted.plan(wanted.fresh('file'));
  const extracted = differences.length > 0 && !checkMode ? await extract(context, archive) : undefined;
  const entries = extracted ? (await host.files.inspect([], { bulk })).bulk : before;
  const changes = [...entries].flatMap(([name, entry]) =>
    attributeChanges(name, wanted.plan({ ...entry, ...entry.stat })),
  );
  if (changes.length > 0 && !checkMode) await host.files.change(mergeAttributeChanges(changes));
  return {
    changed: differences.length > 0 || changes.length > 0,
    handler,
    extract_results: extracted,
    files: params.list_files ? members : undefined,
    diff:
      differences.length > 0 && handler === 'ZipArchive'
        ? { prepared: differences.map((line) => `${line}\n`).join('') }
        : undefined,
  };
}

async function extract({ host }: UnarchiveContext, { extraction }: Archive): Promise<PlainObject> {
  const result = await host.run(extraction.argv, extraction);
  if (result.rc !== 0) throw commandFailure(extraction, result);
  return { cmd: extraction.argv, rc: result.rc, out: result.stdout, err: result.stderr };
}
