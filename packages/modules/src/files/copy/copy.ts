import { statSync } from 'node:fs';
import { basename } from 'node:path';
import {
  type ActionContext,
  Dict,
  defineAction,
  encodeLossless,
  ModuleError,
  type ModuleResult,
  param,
  toJson,
  toText,
  type Value,
} from '@tsible/core/module';
import { describeFile } from '../../shared/describe.js';
import { changeOrCleanUp, joinPath } from '../../shared/folders.js';
import { requireNotEmpty } from '../../shared/options.js';
import { openLocalFile, readLocal } from '../../shared/source.js';
import { walkLocalTree } from './local-tree.js';
import { place, placeParams, readDestination, type Source, uploadSource } from './place.js';
import { copyRemote } from './remote.js';
import { planTree } from './tree.js';

const copyParams = {
  ...placeParams,
  src: param.str(),
  content: param.raw(),
  remote_src: param.bool({ default: false }),
  local_follow: param.bool(),
  decrypt: param.bool({ default: true }),
  checksum: param.str(),
};

type CopyContext = ActionContext<typeof copyParams>;

/** Text given as `content` has no mode to preserve, and Ansible then uses that of its temporary file. */
const CONTENT_MODE = 0o600;

export const copy = defineAction({
  name: 'ansible.builtin.copy',
  controllerFile: { folder: 'files', option: 'src' },
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'dest' },
  readsAhead: true,
  params: copyParams,
  async run(context) {
    const { params, host, controller } = context;
    const { src, content = null, dest } = params;
    requireNotEmpty({ dest });
    if (src && content !== null) throw new ModuleError('option-conflict', 'src and content are mutually exclusive');
    if (content !== null) return copyOne(context, undefined, uploadSource(dest, CONTENT_MODE, contentBytes(content)));
    if (!src) throw new ModuleError('option-missing', 'src (or content) is required');
    if (params.remote_src) {
      requireNotEmpty({ follow: String(params.follow ?? '') });
      const verify = (source: Source) => verifyChecksum(source, params.checksum);
      return copyRemote(context, {
        src: await host.expandPath(src),
        followLinks: params.local_follow ?? false,
        verify,
      });
    }
    const path = controller.findFile('files', src);
    const stats = readLocal(path, () => statSync(path));
    if (stats.isDirectory()) return copyFolder(context, path, src.endsWith('/'));
    if (src.endsWith('/'))
      throw new ModuleError('source-missing', `Source ${src} ends with a slash, and is not a directory.`);
    const upload = openLocalFile(path, params.decrypt ? controller : undefined);
    return copyOne(context, basename(path), uploadSource(path, stats.mode & 0o7777, upload));
  },
});

function contentBytes(content: Value): Buffer {
  if (content instanceof Uint8Array) return Buffer.from(content);
  return encodeLossless(content instanceof Dict || Array.isArray(content) ? toJson(content) : toText(content));
}

async function copyOne(context: CopyContext, name: string | undefined, source: Source): Promise<ModuleResult> {
  await verifyChecksum(source, context.params.checksum);
  return place(context, await readDestination(context, name), source);
}

async function verifyChecksum(source: Source, expected: string | undefined): Promise<void> {
  const checksum = expected ? await source.checksum('sha1') : undefined;
  if (!expected || checksum === expected) return;
  throw new ModuleError('checksum-mismatch', 'Copied file does not match the expected checksum. Transfer failed.', {
    result: { checksum, expected_checksum: expected },
  });
}

async function copyFolder(context: CopyContext, path: string, contentsOnly: boolean): Promise<ModuleResult> {
  const { params, host, controller, checkMode } = context;
  const dest = joinPath(params.dest, '');
  const items = walkLocalTree(path, {
    followLinks: params.local_follow ?? true,
    vault: params.decrypt ? controller : undefined,
  });
  const src = contentsOnly ? joinPath(path, '') : path;
  // As in Ansible, an empty source directory creates nothing, not even `dest`.
  if (items.length === 0) return { changed: false, dest, src };
  const root = contentsOnly ? params.dest : joinPath(dest, basename(path));
  const { changes, found } = await planTree(context, root, items, { keepModes: false, isRemote: false });
  const changed = changes.length > 0;
  const [first, second] = items.filter((item) => item.kind === 'file');
  // For a folder with a single file, Ansible's result is that of the file (modules/copy-tree-updates).
  const only = first && !second ? { source: first.open(), path: joinPath(root, first.name) } : undefined;
  const { stat } =
    changed && !checkMode ? await changeOrCleanUp(host, changes, only?.path) : { ...found.get(only?.path ?? '') };
  if (only === undefined) return { changed, dest, src };
  return {
    changed,
    dest: only.path,
    src: only.source.origin,
    checksum: await only.source.checksum('sha1'),
    ...describeFile(stat),
  };
}
