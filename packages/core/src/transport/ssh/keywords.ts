import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { promisify } from 'node:util';
import { reasonOf } from '../../errors/index.js';
import type { ConnectionsOptions, SshSettings } from '../settings.js';
import { readArguments } from './arguments.js';
import { cannotConnect } from './errors.js';

/** The values of each ssh_config keyword, by lower-case name. The first value takes effect. */
export type Keywords = ReadonlyMap<string, readonly string[]>;

export interface Resolved {
  readonly keywords: Keywords;
  readonly hasSsh: boolean;
}

/** Asks `ssh -G` what it would do, since only ssh knows all of its configuration language. */
export async function resolveKeywords(settings: SshSettings, options: ConnectionsOptions): Promise<Resolved> {
  const { sshExecutable, address } = settings;
  const { cwd, env } = options;
  const args = sshArguments(settings);
  try {
    const { stdout } = await promisify(execFile)(sshExecutable, ['-G', '-T', ...args, '--', address], { cwd, env });
    return { keywords: parseDump(stdout), hasSsh: true };
  } catch (cause) {
    const { code, stderr } = cause as { code?: unknown; stderr?: string };
    if (code === 'ENOENT' && sshExecutable === 'ssh')
      return { keywords: withoutSsh(args, address, options), hasSsh: false };
    throw cannotConnect('ssh-config', `${sshExecutable}: ${stderr?.trim() || reasonOf(cause)}`, { cause });
  }
}

export function sshArguments({
  port,
  user,
  privateKeyFile,
  pkcs11Provider,
  hostKeyChecking,
  sshArguments: given,
}: SshSettings): string[] {
  return [
    ...(port === undefined ? [] : ['-p', String(port)]),
    ...(user === undefined ? [] : ['-l', user]),
    ...(privateKeyFile === undefined ? [] : ['-o', `IdentityFile="${privateKeyFile.replace(/["\\]/g, '\\$&')}"`]),
    ...(hostKeyChecking ? [] : ['-o', 'StrictHostKeyChecking=no']),
    ...(pkcs11Provider === undefined
      ? []
      : ['-o', `PKCS11Provider=${pkcs11Provider}`, '-o', 'PreferredAuthentications=publickey']),
    ...given,
  ];
}

function parseDump(text: string): Keywords {
  const keywords = new Map<string, string[]>();
  for (const [, name = '', value = ''] of text.matchAll(/^(\S+) (.*)$/gm)) {
    // These lists are printed on one line, unquoted, so a space counts only before the start of a path.
    const values = name.endsWith('knownhostsfile') ? value.split(/ (?=[/~.])/) : [value];
    keywords.set(name, [...(keywords.get(name) ?? []), ...values]);
  }
  return keywords;
}

function withoutSsh(args: readonly string[], address: string, { env, warn }: ConnectionsOptions): Keywords {
  const file = `${env.HOME ?? homedir()}/.ssh/config`;
  if (existsSync(file) && !args.includes('-F')) warn(`${file} is not read, because ssh is not installed.`);
  return readArguments(args, address);
}
