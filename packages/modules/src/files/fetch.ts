import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { chmod, mkdir, readdir, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { homedir, hostname } from 'node:os';
import { basename, dirname, join, posix, resolve } from 'node:path';
import {
  type ActionContext,
  defineAction,
  type FileState,
  type Host,
  ModuleError,
  param,
  reasonOf,
  TsibleError,
  withProgress,
} from '@tsible/core/module';
import { Checksums, digest, md5sumOf, openLocalFile } from '../shared/source.js';

const fetchParams = {
  src: param.path({ required: true }),
  dest: param.str({ required: true }),
  flat: param.bool({ default: false }),
  fail_on_missing: param.bool({ default: true }),
  validate_checksum: param.bool({ default: true }),
};

/** A file up to this size comes with the first reply, whether it is needed or not. */
const EAGER_BYTES = 256 * 1024;
/** Above this size it pays to open a second shell, in which the host computes the checksum during the transfer. */
const CHECKSUM_FIRST_BYTES = 16 * 1024 * 1024;

export const fetch = defineAction({
  name: 'ansible.builtin.fetch',
  writesOnController: true,
  checkMode: false,
  plans: true,
  params: fetchParams,
  async run(context) {
    const { params, host } = context;
    const { src } = params;
    const dest = destinationOf(context);
    const checksumsUpTo = existsSync(dest) ? undefined : CHECKSUM_FIRST_BYTES;
    const { files } = await host.files.inspect([
      { path: src, follow: true, checksums: ['sha1'], checksumsUpTo, contentUpTo: EAGER_BYTES },
    ]);
    const [file] = files;
    const checksum = file.checksums.get('sha1');
    if (file.followed?.kind !== 'file' || !file.readable) {
      const msg = `${faultOf(file)}, not transferring, ignored`;
      if (params.fail_on_missing) throw new ModuleError('source-missing', msg);
      return { changed: false, msg, file: src };
    }
    const existing = statSync(dest, { throwIfNoEntry: false });
    if (existing?.isDirectory()) {
      const message =
        'dest is an existing directory, use a trailing slash if you want to fetch src into that directory';
      throw new ModuleError('dest-is-directory', message);
    }
    const sum = (algorithm: string) => digest(openLocalFile(dest, undefined), algorithm);
    if (existing && checksum !== undefined && (await sum('sha1')) === checksum) {
      return { changed: false, file: src, dest, checksum, md5sum: await md5sumOf(openLocalFile(dest, undefined)) };
    }
    if (host.plan !== undefined) {
      host.plan.noteUnknownResult('A plan fetches nothing.');
      return { changed: true };
    }
    const tell = (bytes: number): void => context.report({ kind: 'download', bytes, totalBytes: file.followed?.size });
    const chunks = file.content ? [file.content] : withProgress(host.files.read(src), tell);
    const path = existing ? await realpath(dest) : dest;
    const onHost = checksum ?? checksumOnHost(host, src);
    const saving = save(path, chunks, { mode: existing?.mode, onHost, isValidated: params.validate_checksum });
    // Neither may outlive the task when the other fails.
    await Promise.allSettled([saving, onHost]);
    const received = await saving;
    const remote = { remote_checksum: await onHost, remote_md5sum: null };
    return { changed: true, file: src, dest, checksum: received.sha1, md5sum: received.md5 ?? null, ...remote };
  },
});

/** The target influences this path only through the home directory in `src`, and `..` cannot escape `dest`. */
function destinationOf({ params: { src, dest, flat }, controller }: ActionContext<typeof fetchParams>): string {
  const folder = resolve(controller.playbookDirectory, dest.replace(/^~(?=\/|$)/, homedir));
  const below = posix.resolve('/', src);
  if (!flat) return join(folder, posix.resolve('/', controller.inventoryHostname), below);
  return dest.endsWith('/') ? join(folder, basename(below)) : folder;
}

function faultOf({ followed, denied }: FileState): string {
  if (followed === undefined && !denied) return 'the remote file does not exist';
  if (followed?.kind === 'directory') return 'remote file is a directory, fetch cannot work on directories';
  return 'the remote file is not readable';
}

async function checksumOnHost(host: Host, path: string): Promise<string> {
  const [file] = (await host.files.inspect([{ path, follow: true, checksums: ['sha1'] }])).files;
  const checksum = file.checksums.get('sha1');
  if (checksum === undefined) throw new ModuleError('source-missing', faultOf(file));
  return checksum;
}

interface SaveOptions {
  readonly mode: number | undefined;
  /** The checksum that the host computes. */
  readonly onHost: string | Promise<string>;
  readonly isValidated: boolean;
}

/** Replaces the file atomically, and returns its checksums. */
async function save(
  path: string,
  chunks: Iterable<Buffer> | AsyncIterable<Buffer>,
  { mode, onHost, isValidated }: SaveOptions,
): Promise<Checksums> {
  const staged = join(dirname(path), `${stagePrefix()}${process.pid}-${randomUUID().slice(0, 8)}`);
  const sums = new Checksums();
  try {
    await mkdir(dirname(path), { recursive: true });
    await removeLostStages(dirname(path));
    await writeFile(staged, sums.passing(chunks), { flag: 'wx', mode, flush: true });
    const [checksum, expected] = [sums.sha1, await onHost];
    if (isValidated && checksum !== expected) {
      throw new ModuleError('checksum-mismatch', 'checksum mismatch', {
        result: { checksum, remote_checksum: expected },
      });
    }
    if (mode !== undefined) await chmod(staged, mode);
    await rename(staged, path);
    return sums;
  } catch (cause) {
    await rm(staged, { force: true }).catch(() => {});
    if (cause instanceof TsibleError) throw cause;
    throw new ModuleError('dest-unwritable', `Could not write ${path} on the controller: ${reasonOf(cause)}.`, {
      cause,
    });
  }
}

/** Uses the same names as files staged on a host, so that either kind of write removes the other's leftovers. */
function stagePrefix(): string {
  return `.tsible-${hostname().split('.')[0]}_`;
}

async function removeLostStages(folder: string): Promise<void> {
  if (!existsSync(`/proc/${process.pid}`)) return;
  const prefix = stagePrefix();
  const stages = (await readdir(folder).catch(() => [])).filter((name) => name.startsWith(prefix));
  const lost = stages.filter((name) => !existsSync(`/proc/${Number.parseInt(name.slice(prefix.length), 10)}`));
  await Promise.allSettled(lost.map((name) => rm(join(folder, name))));
}
