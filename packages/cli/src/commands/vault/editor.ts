import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { reasonOf, splitShellWords } from '@tsible/core/text';
import { TsibleError } from '@tsible/library';

/**
 * Opens text in the editor, in a private directory that is always removed. The file keeps its name, for syntax
 * highlighting.
 */
export function editPrivately(editor: string, name: string, content: Uint8Array): Buffer {
  const folder = mkdtempSync(join(tmpdir(), 'tsible-vault-'));
  const path = join(folder, basename(name));
  try {
    writeFileSync(path, content, { mode: 0o600 });
    const [program = '', ...args] = splitShellWords(editor);
    const { status, signal, error } = spawnSync(program, [...args, path], { stdio: 'inherit' });
    if (status === 0) return readFileSync(path);
    const reason = error === undefined ? `ended with ${status ?? signal}` : `could not start (${reasonOf(error)})`;
    throw new TsibleError({
      code: 'editor-failed',
      message: `The editor '${editor}' ${reason}, so '${name}' is left as it was.`,
      hint: 'The variable EDITOR names the editor.',
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
