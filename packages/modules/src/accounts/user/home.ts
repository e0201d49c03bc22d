import { commandFailure, type Host, ownerWord } from '@tsible/core/module';
import makeHomeScript from './make-home.sh';
import makeSshKeyScript from './make-ssh-key.sh';
import { sshKeyFile, type UserParams } from './params.js';
import type { Account } from './read.js';

export async function makeHome(host: Host, { skeleton, umask }: UserParams, account: Account): Promise<void> {
  const result = await host.script(makeHomeScript, [
    account.home,
    ownerOf(account),
    skeleton ?? '/etc/skel',
    umask ?? '',
  ]);
  if (result.rc !== 0) throw commandFailure({ argv: ['mkdir', account.home] }, result);
}

export async function makeSshKey(host: Host, params: UserParams, account: Account): Promise<void> {
  const { ssh_key_type, ssh_key_bits, ssh_key_comment = '', ssh_key_passphrase = '' } = params;
  const options = ['-t', ssh_key_type, ...(ssh_key_bits ? ['-b', String(ssh_key_bits)] : [])];
  const args = [sshKeyPath(params, account), ownerOf(account), ssh_key_comment, ...options];
  const result = await host.script(makeSshKeyScript, args, { stdin: `${ssh_key_passphrase}\n`.repeat(2) });
  if (result.rc !== 0) throw commandFailure({ argv: ['ssh-keygen', ...options] }, result);
}

export function sshKeyPath(params: UserParams, { home }: Account): string {
  const file = sshKeyFile(params);
  return file.startsWith('/') ? file : `${home.replace(/\/$/, '')}/${file}`;
}

function ownerOf({ uid, gid }: Account): string {
  return ownerWord(uid, gid);
}
