import { spawnSync } from 'node:child_process';
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { readBytes, reasonOf, splitShellWords, TsibleError } from '@tsible/core';

/** `-` stands for standard input. */
export async function readInput(path: string): Promise<Buffer> {
  return path === '-' ? Buffer.concat(await process.stdin.toArray()) : readBytes(path);
}

/** Replaces a file whole or not at all, through any link to it. It is private unless `keepsMode`. `-` is standard output. */
export function writeOutput(path: string, content: string | Buffer, { keepsMode = false } = {}): void {
  if (path === '-') process.stdout.write(content);
  else replaceFile(path, content, keepsMode);
}

function replaceFile(path: string, content: string | Buffer, keepsMode: boolean): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const staged = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  try {
    const old = statSync(target, { throwIfNoEntry: false });
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (old?.isFile() === false) {
      writeFileSync(target, content);
      return;
    }
    writeFileSync(staged, content, {
      mode: keepsMode && old !== undefined ? old.mode & 0o777 : 0o600,
      flag: 'wx',
      flush: true,
    });
    if (old !== undefined && process.getuid?.() === 0) chownSync(staged, old.uid, old.gid);
    renameSync(staged, target);
  } catch (cause) {
    rmSync(staged, { force: true });
    throw new TsibleError('file-unwritable', `Could not write '${path}': ${reasonOf(cause)}.`, { cause });
  }
}

/** Lets the user edit text in a private folder, which is removed whatever happens. The name keeps the editor's highlighting. */
export function editPrivately(editor: string, name: string, content: Buffer): Buffer {
  const folder = mkdtempSync(join(tmpdir(), 'tsible-vault-'));
  const path = join(folder, basename(name));
  try {
    writeFileSync(path, content, { mode: 0o600 });
    const [program = '', ...args] = splitShellWords(editor);
    const { status, signal, error } = spawnSync(program, [...args, path], { stdio: 'inherit' });
    if (status === 0) return readFileSync(path);
    const reason = error === undefined ? `ended with ${status ?? signal}` : `could not start (${reasonOf(error)})`;
    throw new TsibleError('editor-failed', `The editor '${editor}' ${reason}, so '${name}' is left as it was.`, {
      hint: 'The variable EDITOR names the editor.',
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
