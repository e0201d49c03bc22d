import { commandFailure, type Host, ownerWord } from '@tsible/core/module';
import { planHome, planSshKey } from '../planned/new-home.js';
import type { Account } from '../records.js';
import makeHomeScript from './make-home.sh';
import makeSshKeyScript from './make-ssh-key.sh';
import { sshKeyPath, type UserParams } from './params.js';

export async function makeHome(host: Host, params: UserParams, account: Account): Promise<void> {
  const { skeleton = '/etc/skel', umask = '' } = params;
  if (host.plan) return planHome(host, account, skeleton, umask);
  const result = await host.script(makeHomeScript, [account.home, ownerOf(account), skeleton, umask]);
  if (result.rc !== 0) throw commandFailure({ argv: ['mkdir', account.home] }, result);
}

export async function makeSshKey(host: Host, params: UserParams, account: Account): Promise<void> {
  if (host.plan) return planSshKey(host, host.plan, sshKeyPath(params, account), account);
  const { ssh_key_type, ssh_key_bits, ssh_key_comment = '', ssh_key_passphrase = '' } = params;
  const options = ['-t', ssh_key_type, ...(ssh_key_bits ? ['-b', String(ssh_key_bits)] : [])];
  const args = [sshKeyPath(params, account), ownerOf(account), ssh_key_comment, ...options];
  const result = await host.script(makeSshKeyScript, args, { stdin: `${ssh_key_passphrase}\n`.repeat(2) });
  if (result.rc !== 0) throw commandFailure({ argv: ['ssh-keygen', ...options] }, result);
}

function ownerOf({ uid, gid }: Account): string {
  return ownerWord(uid, gid);
}
