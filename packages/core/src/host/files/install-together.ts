// Installs many new files from one tar stream, with one process for each directory in place of five for each file.
import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { Stream } from '../command.js';
import { attributeCommands } from './attributes.js';
import type { Install, Upload } from './install.js';
import { pathBatches, pathWord, Script, type Shell } from './script.js';
import { sweepCommands } from './staging.js';
import stagingScript from './staging.sh';
import { SELINUX_IS_ON } from './stat.js';

export type NewFile = Install & { readonly content: Upload };

const TAR_BLOCK = 512;
const CHUNK_BYTES = 256 * 1024;

/** Whether the install needs nothing but its content, owner, mode and times. */
export function isNewFile(install: Install): install is NewFile {
  const { content, replaces, validate, backup, unsafeWrites, attributes } = install;
  return 'length' in content && !replaces && !validate && !backup && !unsafeWrites && !attributes.flags?.length;
}

/**
 * Each file is unpacked into a private directory beside its place, so that it inherits what any new file there would.
 * All are flushed before any is renamed. Resolves to false if a step fails, as on a host without tar, or if SELinux is
 * on. Each file is then whole or absent, and the caller installs them one by one, which also names the cause.
 */
export async function installTogether(shell: Shell, files: readonly NewFile[]): Promise<boolean> {
  const id = randomUUID().slice(0, 8);
  const stageIn = (folder: string): string => `${folder}/.tsible-${id}.d`;
  const staged = ({ path }: NewFile): string => `${stageIn(posix.dirname(path))}/${posix.basename(path)}`;
  const byFolder = grouped(files, ({ path }) => posix.dirname(path));
  const folders = [...byFolder.keys()];
  const stages = pathBatches(folders.map(stageIn));
  const top = commonFolder(folders);
  // `_sweep` finds the stages of a dead shell by these files.
  const claims = folders.map((folder) => `${pathWord(folder)}/"$_h"$$-${id}`);
  const steps = [
    ...claims.map((claim) => `true >${claim}`),
    ...stages.map((paths) => `mkdir${paths}`),
    `TAR_OPTIONS='' tar -xmof - -C ${pathWord(`${top}.`)}`,
    ...[...grouped(files, ({ attributes }) => JSON.stringify(attributes)).values()].flatMap((alike) =>
      pathBatches(alike.map(staged)).flatMap((paths) => attributeCommands(alike[0]?.attributes ?? {}, paths)),
    ),
    ...stages.map((paths) => `{ sync -f${paths} 2>/dev/null || sync; }`),
    ...[...byFolder].flatMap(([folder, inside]) =>
      pathBatches(inside.map(staged)).map((paths) => `mv -f${paths} ${pathWord(`${folder}/`)}`),
    ),
  ];
  const text = [
    `! ${SELINUX_IS_ON} || exit 1`,
    ...sweepCommands(files.map(({ path }) => path)),
    `_tidy() { ${stages.map((paths) => `rm -rf${paths};`).join(' ')} rm -f ${claims.join(' ')}; }`,
    'trap _tidy EXIT; umask 077; set -C',
    ...steps.map((step) => `${step} || exit 1`),
  ];
  const stdin = await tarOf(files.map((file) => ({ path: staged(file).slice(top.length), content: file.content })));
  const script = new Script();
  const { rc } = await script.run(shell, `${stagingScript.text}${script.once(text.join('\n'))}`, { stdin });
  return rc === 0;
}

function grouped(files: readonly NewFile[], keyOf: (file: NewFile) => string): Map<string, NewFile[]> {
  const groups = new Map<string, NewFile[]>();
  for (const file of files) {
    const key = keyOf(file);
    if (!groups.get(key)?.push(file)) groups.set(key, [file]);
  }
  return groups;
}

/** It is empty or ends with a slash. */
function commonFolder(folders: readonly string[]): string {
  let common = `${folders[0]}/`;
  for (const folder of folders) while (!`${folder}/`.startsWith(common)) common = common.replace(/[^/]*\/$/, '');
  return common;
}

async function tarOf(files: readonly { path: string; content: Upload }[]): Promise<Stream> {
  const [{ Header }, { Pax }] = await Promise.all([import('tar/header'), import('tar/pax')]);
  const parts = files.flatMap(({ path, content }): Upload[] => {
    const fields = { path, size: content.length };
    const header = Buffer.alloc(TAR_BLOCK);
    const needsPax = new Header({ ...fields, type: 'File', mode: 0o600, mtime: new Date(1e12) }).encode(header);
    const padding = Buffer.alloc((TAR_BLOCK - (content.length % TAR_BLOCK)) % TAR_BLOCK);
    return [...(needsPax ? [new Pax(fields).encode()] : []), header, content, padding];
  });
  parts.push(Buffer.alloc(2 * TAR_BLOCK));
  return { length: parts.reduce((sum, { length }) => sum + length, 0), open: () => inLargeChunks(parts) };
}

/** Each chunk is at least one write and one SSH packet, which for small files would cost more than their bytes. */
async function* inLargeChunks(parts: readonly Upload[]): AsyncGenerator<Uint8Array> {
  let pending: Uint8Array[] = [];
  let bytes = 0;
  for (const part of parts) {
    for await (const chunk of part instanceof Uint8Array ? [part] : part.open()) {
      pending.push(chunk);
      bytes += chunk.length;
      if (bytes < CHUNK_BYTES) continue;
      yield Buffer.concat(pending);
      [pending, bytes] = [[], 0];
    }
  }
  if (bytes > 0) yield Buffer.concat(pending);
}
