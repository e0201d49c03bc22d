import { type Host, ModuleError } from '@tsible/core/module';
import { type GroupEntry, parseGroups, readAccounts, records } from '../database.js';
import { sshKeyFile, supplementaryGroups, type UserParams } from './params.js';
import readUserScript from './read-user.sh';

export interface Account {
  readonly uid: number;
  readonly gid: number;
  readonly comment: string;
  readonly home: string;
  readonly shell: string;
}

/** The fields of /etc/shadow. An empty number is -1. */
export interface Shadow {
  readonly hash: string;
  readonly min: number;
  readonly max: number;
  readonly warn: number;
  readonly inactive: number;
  readonly expires: number;
}

export interface UserState {
  readonly account: Account | undefined;
  /** Read only if the task sets a password or a date. */
  readonly shadow: Shadow | undefined;
  /** The groups that the task names, and the one named after the user. With `groups`, all groups. */
  readonly groups: readonly GroupEntry[];
  readonly homeExists: boolean;
  readonly sshKey: { readonly exists: boolean; readonly publicKey: string; readonly fingerprint: string };
}

export async function readUser(host: Host, params: UserParams): Promise<UserState> {
  const { name, group } = params;
  const groups = supplementaryGroups(params);
  const needsShadow = params.state === 'present' && concernsShadow(params);
  const wanted = [needsShadow ? 'yes' : '', groups ? 'yes' : '', params.generate_ssh_key ? sshKeyFile(params) : ''];
  const stdout = await readAccounts(host, readUserScript, [name, ...wanted, group ?? name, ...(groups ?? [])]);
  const [passwd = '', shadow = '', known = '', home, key, publicKey = '', fingerprint = ''] = stdout.split('\0');
  const fieldsIn = (text: string): string[] | undefined => records(text).find(([first]) => first === name);
  const [account, secret] = [fieldsIn(passwd), fieldsIn(shadow)];
  if (needsShadow && account !== undefined && secret === undefined) {
    throw new ModuleError('shadow-unreadable', `The shadow entry of ${name} cannot be read.`, {
      hint: 'Passwords and expiry dates need become, and an account in /etc/shadow.',
    });
  }
  return {
    account: account && toAccount(account),
    shadow: secret && toShadow(secret),
    groups: parseGroups(known),
    homeExists: home === 'yes',
    sshKey: { exists: key === 'yes', publicKey: publicKey.trim(), fingerprint: fingerprint.trim() },
  };
}

function concernsShadow(params: UserParams): boolean {
  const { password_lock, expires, password_expire_min, password_expire_max, password_expire_warn } = params;
  const password = params.update_password === 'always' ? params.password : undefined;
  const ages = [password_expire_min, password_expire_max, password_expire_warn, params.password_expire_account_disable];
  return [password, password_lock, expires, ...ages].some((value) => value !== undefined);
}

function toAccount([, , uid, gid, comment = '', home = '', shell = '']: readonly string[]): Account {
  return { uid: Number(uid), gid: Number(gid), comment, home, shell };
}

function toShadow([, hash = '', , ...rest]: readonly string[]): Shadow {
  const [min = -1, max = -1, warn = -1, inactive = -1, expires = -1] = rest.map((field) => Number(field || -1));
  return { hash, min, max, warn, inactive, expires };
}
