import { basename, resolve } from 'node:path';
import { TsibleError } from '../../errors/index.js';
import { decodeLossless } from '../../text/index.js';
import { outputOf, type ProgramOptions } from '../program.js';
import { expandHome, isExecutable } from '../search.js';
import { readBytes, toSource } from '../source.js';
import type { VaultSecret } from './keyring.js';

export interface PasswordSources extends ProgramOptions {
  /** The id of a password that is given without one. */
  readonly defaultId: string;
  ask(id: string | undefined): Promise<string>;
}

/** A password named as in `--vault-id`: `[id@]source`, where the source is a file, a script or `prompt`. */
export async function readVaultSecret(identity: string, sources: PasswordSources): Promise<VaultSecret> {
  const [, label, source = ''] = /^(?:([^@/]*)@)?(.*)$/s.exec(identity) ?? [];
  const id = label || sources.defaultId;
  if (source === 'prompt' || source === 'prompt_ask_vault_pass') {
    return { id, password: nonEmpty(await sources.ask(source === 'prompt' ? id : undefined), 'that was typed') };
  }
  const isClient = /-client(?:\.[^.]*)?$/.test(basename(source));
  return { id, password: await readPassword(source, sources, isClient ? ['--vault-id', id] : [], exactText) };
}

/** The content of a password file or, if it is executable, what it prints. */
export function readPasswordFile(name: string, options: ProgramOptions): Promise<string> {
  return readPassword(name, options, [], (path) => toSource(path, readBytes(path), true).text.trim());
}

/** Ansible derives a vault's key from the file's exact bytes, without the surrounding ASCII white space. */
function exactText(path: string): string {
  return decodeLossless(readBytes(path)).replace(/^[\t-\r ]+|[\t-\r ]+$/g, '');
}

async function readPassword(
  name: string,
  options: ProgramOptions,
  args: readonly string[],
  textOf: (path: string) => string,
): Promise<string> {
  const { cwd, env, signal } = options;
  const path = resolve(cwd, expandHome(name, env.HOME));
  const password = isExecutable(path)
    ? (await outputOf(path, args, { cwd, env, signal })).replace(/^[\r\n]+|[\r\n]+$/g, '')
    : textOf(path);
  return nonEmpty(password, `from '${path}'`);
}

function nonEmpty(password: string, origin: string): string {
  if (password === '') throw new TsibleError('password-empty', `The password ${origin} is empty.`);
  return password;
}
