import { randomInt } from 'node:crypto';
import { posix } from 'node:path';
import type { Stream } from '../command.js';
import { type Attributes, attributeCommands, ownerWord } from './attributes.js';
import { begin, pathWord, print, word } from './script.js';
import { stageBeside, stageName } from './staging.js';
import { type FileStat, SELINUX_IS_ON } from './stat.js';

export type Upload = Buffer | Stream;

const BLOCK_BYTES = 128 * 1024;

/** Writes a whole file to `path`, atomically. */
export interface Install {
  readonly kind: 'install';
  readonly path: string;
  readonly content: Upload | { readonly copyOf: string; readonly keepsTimes?: boolean };
  /** The regular file that is replaced. Its owner, mode, label and extended attributes pass to the new one. */
  readonly replaces: FileStat | undefined;
  /** `mode` is the new file's, whether or not it differs from the old one's. */
  readonly attributes: Attributes & { readonly mode: number };
  /** A command that must accept the new file. Each argument is split at the places where that file's path goes. */
  readonly validate?: readonly (readonly string[])[] | undefined;
  readonly backup?: boolean | undefined;
  /** The link that led to `path`, if the backup is to be named after that. */
  readonly backupOf?: string | undefined;
  /** Where the file cannot be replaced, as with a bind mount, write into it. */
  readonly unsafeWrites?: boolean | undefined;
  /** The file is only for this task, so it is not flushed to disk. */
  readonly temporary?: boolean | undefined;
}

/**
 * Renames `$_t`. Plain `mv` would move it into a folder that a link leads to, and busybox and uutils can only remove that
 * link first. To uutils, `-h` asks for help.
 */
export function renameCommand(path: string): string {
  const overLink = `mv -fT "$_t" ${path} 2>/dev/null || { [ -n "\${_t_bsd-}" ] && mv -fh "$_t" ${path} 2>/dev/null; } || { rm ${path} && mv -f "$_t" ${path}; }`;
  return `if [ -d ${path} ]; then ${overLink}; else mv -f "$_t" ${path}; fi`;
}

/** The commands of an install, each of which must succeed. The staged file is `$_t`, which the caller removes on failure. */
export function installCommands(install: Install, isLastUpload: boolean): string[] {
  const { content, attributes, validate, backup } = install;
  const { flags, ...beforeRename } = attributes;
  const path = pathWord(install.path);
  return [
    chooseStage(install),
    `(umask 077; set -C; \${_t_launch-exec} ${receiveCommand(install, isLastUpload)} >"$_t")`,
    ...inheritCommands(install, path),
    ...('length' in content ? [checkLength(content.length)] : []),
    ...('copyOf' in content && content.keepsTimes ? [`touch -r ${pathWord(content.copyOf)} "$_t"`] : []),
    ...attributeCommands(beforeRename, '"$_t"'),
    ...(validate ? [validateCommand(validate)] : []),
    ...(backup ? [backupCommand(pathWord(install.backupOf ?? install.path))] : []),
    install.unsafeWrites ? renameOrOverwrite(install, path) : renameCommand(path),
    '_t=',
    ...attributeCommands({ flags }, path),
  ];
}

/** Some validators depend on the file's extension, so the staged file keeps it. */
function chooseStage({ path, validate, unsafeWrites }: Install): string {
  const name = stageName(validate ? posix.extname(path) : '');
  const beside = `_t=${stageBeside(path, name)}`;
  if (!unsafeWrites) return beside;
  const elsewhere = `_t=\${TMPDIR:-/tmp}/${name}; _beside=false`;
  return `{ ${beside}; _beside=true; (set -C; true >"$_t") 2>/dev/null && rm "$_t" || { ${elsewhere}; }; }`;
}

/**
 * `dd` flushes the file to disk as it ends, which spares a process for `sync`; and an old `sync` would flush the whole
 * machine. Busybox's `head -c` reads ahead, so only `dd` leaves the next file's bytes alone.
 */
function receiveCommand({ content, temporary }: Install, isLastUpload: boolean): string {
  const dd = `dd status=none${temporary ? '' : ' conv=fsync'}`;
  if ('copyOf' in content) return `${dd} bs=${BLOCK_BYTES} if=${pathWord(content.copyOf)}`;
  if (content.length === 0) return `${dd} if=/dev/null`;
  return isLastUpload ? `${dd} bs=${BLOCK_BYTES}` : `${dd} bs=${content.length} count=1 iflag=fullblock`;
}

/** The file is opened only for reading, since it may be read-only. The dd of uutils refuses that. */
function flushCommand(path: string): string {
  return `{ dd status=none conv=fsync if=/dev/null 1<${path} 2>/dev/null || sync ${path}; }`;
}

function checkLength(length: number): string {
  return `{ [ $(wc -c <"$_t") = ${length} ] || { echo 'the file did not arrive whole' >&2; false; }; }`;
}

/**
 * Each command may fail, as for a user who does not own the old file, and the install then continues. Copying an access
 * control list also copies the old mode, so it is done only if that mode grants no more than the new one.
 */
function inheritCommands({ replaces, attributes }: Install, path: string): string[] {
  if (replaces === undefined) {
    return [`{ if ${SELINUX_IS_ON}; then chcon "$(matchpathcon -n -m file ${path})" "$_t"; fi 2>/dev/null || :; }`];
  }
  const { uid = replaces.uid, gid = replaces.gid, mode } = attributes;
  const preserved = (replaces.mode & ~mode) === 0 ? 'mode,xattr' : 'xattr';
  return [
    `chown ${ownerWord(uid, gid)} "$_t" || chown ${ownerWord(undefined, gid)} "$_t"`,
    `cp --attributes-only --preserve=${preserved} ${path} "$_t"`,
    ...(replaces.label === undefined ? [] : [`chcon ${word(replaces.label)} "$_t"`]),
  ].map((command) => `{ ${command} || :; } 2>/dev/null`);
}

function validateCommand(argv: readonly (readonly string[])[]): string {
  const command = argv.map((pieces) => pieces.map(word).join('"$_t"')).join(' ');
  return `{ ${begin('validating')}; { _e=$(exec ${command} 2>&1 >&3 3>&- </dev/null); } 3>&1 ||
    { ${print('rejected', '$?')}; ${print('complaint', '"$_e\n"')}; false; }; }`;
}

/**
 * Ansible's backup name includes a process id. Here one shell serves many tasks, so a random number is used instead.
 */
function backupCommand(path: string): string {
  const name = `${path}.${randomInt(1_000_000, 10_000_000)}.$(date +%Y-%m-%d@%H:%M:%S)~`;
  const copy = `{ cp -p ${path} "$_b" && ${flushCommand('"$_b"')} || { rm -f "$_b"; false; }; }`;
  return `if [ -f ${path} ]; then _b=${name}; ${copy} && ${print('backup', `"\${_b#./}"`)}; fi`;
}

function renameOrOverwrite({ replaces, attributes: { uid, gid, mode, label } }: Install, path: string): string {
  const differing = {
    uid: uid === replaces?.uid ? undefined : uid,
    gid: gid === replaces?.gid ? undefined : gid,
    mode: mode === replaces?.mode ? undefined : mode,
    label,
  };
  const overwrite = [
    ...(replaces ? attributeCommands(differing, path) : []),
    `cat "$_t" >${path}`,
    `{ ${flushCommand(path)} 2>/dev/null || :; }`,
    'rm -f "$_t"',
  ];
  return `{ $_beside && ${renameCommand(path)} 2>/dev/null || { ${overwrite.join(' && ')}; }; }`;
}
