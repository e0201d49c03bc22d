import {
  CHECKSUM_ALGORITHMS,
  defineModule,
  type FileState,
  ModuleError,
  type PlainObject,
  param,
  toInt,
} from '@tsible/core/module';
import { flagNames } from '../shared/flags.js';
import { splitLabel } from '../shared/label.js';
import { statFields } from '../shared/stat-fields.js';

export const stat = defineModule({
  name: 'ansible.builtin.stat',
  checkMode: true,
  plans: true,
  neverChanges: true,
  readsAhead: true,
  params: {
    path: param.path({ required: true, aliases: ['dest', 'name'] }),
    follow: param.bool({ default: false }),
    get_checksum: param.bool({ default: true }),
    checksum_algorithm: param.choice(CHECKSUM_ALGORITHMS, { default: 'sha1', aliases: ['checksum', 'checksum_algo'] }),
    get_mime: param.bool({ default: true, aliases: ['mime', 'mime_type', 'mime-type'] }),
    get_attributes: param.bool({ default: true, aliases: ['attr', 'attributes'] }),
    get_selinux_context: param.bool({ default: false }),
  },
  obsolete: ['get_md5'],
  async run({ params, host }) {
    const { path, follow, checksum_algorithm: algorithm, get_mime: mime, get_attributes: flags } = params;
    const checksums = params.get_checksum ? [algorithm] : [];
    // The path without its last slash shows why the one with it seems to be missing.
    const withoutSlash = /[^/]\/+$/.test(path) ? [{ path: path.replace(/\/+$/, ''), follow: true }] : [];
    const { files } = await host.files.inspect([
      { path, follow, resolve: 'link', checksums, mime, flags },
      ...withoutSlash,
    ]);
    const [file, bare] = files;
    if (file.denied)
      throw new ModuleError('file-unreadable', 'Permission denied', { hint: 'The task may need become.' });
    const linkFault = file.linkFault ?? bare?.linkFault;
    if (linkFault) throw new ModuleError('file-unreadable', linkFault);
    if (file.belowFile || (bare?.resolves && !file.isDirectory))
      throw new ModuleError('file-conflict', 'Not a directory');
    const found = follow ? file.followed : file.stat;
    if (found === undefined) return { changed: false, stat: { exists: false } };
    const fields = {
      exists: true,
      ...statFields(path, found),
      blocks: found.blocks,
      block_size: found.blockSize,
      device_type: toInt(found.deviceType),
      readable: file.readable,
      writeable: file.writable,
      executable: file.executable,
      ...(found.kind === 'link' && { lnk_source: file.realPath, lnk_target: file.target }),
      checksum: file.checksums.get(algorithm),
      ...(mime && mimeFields(file)),
      ...(flags && flagFields(file)),
      selinux_context: params.get_selinux_context && found.label ? splitLabel(found.label) : undefined,
    };
    return { changed: false, stat: fields };
  },
});

function mimeFields({ mime = '' }: FileState): PlainObject {
  const [, mimetype = 'unknown', charset = 'unknown'] = /^(\S+); charset=(\S+)/.exec(mime) ?? [];
  return { mimetype, charset };
}

function flagFields({ version, flags = '' }: FileState): PlainObject {
  return { version: version ?? null, attributes: flagNames(flags), attr_flags: flags };
}
