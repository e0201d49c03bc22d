import { commandFailure, type Host, ownerWord, WITH_TEMPORARY_FOLDER } from '@tsible/core/module';
import { sshKeyFile, type UserParams } from './params.js';
import type { Account } from './read.js';

// The folder is root's until it is filled, so its user cannot plant links in the way of the copy.
const MAKE_HOME = `
set -e
home=$1 owner=$2 skeleton=$3 mask=$4 mode=
[ ! -r /etc/login.defs ] || while read -r key value _; do
  case $key in HOME_MODE) mode=$value ;; UMASK) mask=\${mask:-$value} ;; esac
done </etc/login.defs
mkdir -p -- "$(dirname -- "$home")"
mkdir -m 700 -- "$home"
[ ! -d "$skeleton" ] || cp -RPp -- "$skeleton/." "$home"
chmod -- "\${mode:-$(printf %o $((0777 & ~0\${mask:-22})))}" "$home"
chown -Rh -- "$owner" "$home"
! command -v restorecon >/dev/null || restorecon -R -- "$home"`;

// The key is made out of its user's reach and then moved in. With no terminal, ssh-keygen reads the passphrase twice
// from standard input.
const MAKE_SSH_KEY = `${WITH_TEMPORARY_FOLDER}
set -e
file=$1 owner=$2 comment=\${3:-ansible-generated on $(uname -n)}
shift 3
[ ! -L "$file" ] && [ ! -L "$file.pub" ] || { echo "$file or its .pub is a symbolic link." >&2; exit 1; }
parent=\${file%/*}
[ -d "$parent" ] || { mkdir -m 700 -- "$parent"; chown -h -- "$owner" "$parent"; }
DISPLAY= SSH_ASKPASS_REQUIRE=never ssh-keygen -q "$@" -C "$comment" -f "$folder/key"
chown -- "$owner" "$folder/key" "$folder/key.pub"
mv -f -- "$folder/key.pub" "$file.pub"
mv -f -- "$folder/key" "$file"
! command -v restorecon >/dev/null || restorecon -R -- "$parent"`;

export async function makeHome(host: Host, { skeleton, umask }: UserParams, account: Account): Promise<void> {
  const result = await host.script(MAKE_HOME, [account.home, ownerOf(account), skeleton ?? '/etc/skel', umask ?? '']);
  if (result.rc !== 0) throw commandFailure({ argv: ['mkdir', account.home] }, result);
}

export async function makeSshKey(host: Host, params: UserParams, account: Account): Promise<void> {
  const { ssh_key_type, ssh_key_bits, ssh_key_comment = '', ssh_key_passphrase = '' } = params;
  const options = ['-t', ssh_key_type, ...(ssh_key_bits ? ['-b', String(ssh_key_bits)] : [])];
  const args = [sshKeyPath(params, account), ownerOf(account), ssh_key_comment, ...options];
  const result = await host.script(MAKE_SSH_KEY, args, { stdin: `${ssh_key_passphrase}\n`.repeat(2) });
  if (result.rc !== 0) throw commandFailure({ argv: ['ssh-keygen', ...options] }, result);
}

export function sshKeyPath(params: UserParams, { home }: Account): string {
  const file = sshKeyFile(params);
  return file.startsWith('/') ? file : `${home.replace(/\/$/, '')}/${file}`;
}

function ownerOf({ uid, gid }: Account): string {
  return ownerWord(uid, gid);
}
