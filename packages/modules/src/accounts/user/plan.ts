import { ModuleError, type Command as Program } from '@tsible/core/module';
import { flags, loginDefs } from '../database.js';
import type { Account, GroupEntry, Shadow } from '../records.js';
import { supplementaryGroups, type UserParams } from './params.js';
import type { UserState } from './read.js';

const DAY_SECONDS = 86_400;

/** `otherwise` is run if the command fails. */
export type Command = Program & { readonly otherwise?: readonly string[] };

/** The commands that make a new account. */
export function planCreation(params: UserParams, { groups }: UserState): Command[] {
  const { name, uid, create_home, password } = params;
  const options = flags({
    '-u': uid,
    '-o': uid !== undefined && params.non_unique,
    '-g': params.group && findGroup(groups, params.group).name,
    // useradd would fail to make the user's own group.
    '-N': params.group === undefined && groups.some((group) => group.name === name || String(group.gid) === name),
    '-G': wantedGroups(params, groups)?.join(',') || undefined,
    '-c': params.comment,
    '-d': params.home,
    '-s': params.shell,
    '-e': expiryDate(expiryDay(params)),
    '-f': params.password_expire_account_disable,
    '-m': create_home,
    '-M': !create_home,
    '-k': create_home && params.skeleton,
    '-r': params.system,
    '-Z': params.seuser,
  });
  const settings = loginDefs({ UMASK: params.umask, UID_MIN: params.uid_min, UID_MAX: params.uid_max });
  return [
    ...tool('useradd', [...options, ...settings], name, { always: true }),
    ...(password === undefined ? [] : [setPassword(params.name, password, params.password_lock === true)]),
    ...planAgeing(params, undefined),
  ];
}

/** The commands that update an existing account. Empty if it already matches the task. */
export function planChange(params: UserParams, account: Account, { groups, shadow }: UserState): Command[] {
  const { name, password_lock } = params;
  const uid = ifDifferent(params.uid, account.uid);
  const home = ifDifferent(params.home, account.home);
  const memberships = newMemberships(params, groups);
  const password = newPassword(params, shadow);
  const relock = password === undefined ? ifDifferent(password_lock, shadow?.hash.startsWith('!')) : undefined;
  const options = flags({
    '-u': uid,
    '-o': uid !== undefined && params.non_unique,
    '-g': params.group && ifDifferent(findGroup(groups, params.group).gid, account.gid),
    '-a': memberships !== undefined && params.append,
    '-G': memberships?.join(','),
    '-c': ifDifferent(params.comment, account.comment),
    '-d': home,
    '-m': home !== undefined && params.move_home,
    '-s': ifDifferent(params.shell, account.shell),
    '-e': expiryDate(ifDifferent(expiryDay(params), shadow?.expires)),
    '-f': ifDifferent(params.password_expire_account_disable, shadow?.inactive),
    '-L': relock === true,
    // usermod refuses to unlock an account if that would leave it without a password.
    '-U': relock === false && shadow?.hash !== '!',
  });
  return [
    ...tool('usermod', options, name),
    ...(password === undefined ? [] : [setPassword(name, password, password_lock ?? keepsLock(password, shadow))]),
    ...planAgeing(params, shadow),
  ];
}

function planAgeing(params: UserParams, shadow: Shadow | undefined): Command[] {
  const options = flags({
    '-m': ifDifferent(params.password_expire_min, shadow?.min),
    '-M': ifDifferent(params.password_expire_max, shadow?.max),
    '-W': ifDifferent(params.password_expire_warn, shadow?.warn),
  });
  return tool('chage', options, params.name);
}

function tool(program: string, options: readonly string[], name: string, { always = false } = {}): Command[] {
  return always || options.length > 0 ? [{ argv: [program, ...options, '--', name] }] : [];
}

function ifDifferent<T>(wanted: T | undefined, current: T | undefined): T | undefined {
  return wanted === current ? undefined : wanted;
}

/** The lock's `!` is not part of the password, unless it is the task's only request for a lock. */
function newPassword(
  { password, update_password, password_lock }: UserParams,
  shadow: Shadow | undefined,
): string | undefined {
  if (password === undefined || update_password !== 'always') return undefined;
  const unlocked = (hash: string | undefined): string | undefined => hash?.replace(/^!+/, '');
  const lacksLock = password_lock === undefined && password.startsWith('!') && !shadow?.hash.startsWith('!');
  return lacksLock || unlocked(password) !== unlocked(shadow?.hash) ? password : undefined;
}

/** A bare `!`, `!!` or `!*` is not a lock: it marks an account that has never had a password. */
function keepsLock(password: string, shadow: Shadow | undefined): boolean {
  return /^!+[^!*]/.test(shadow?.hash ?? '') && !/^[!*]/.test(password);
}

/** `usermod -p` shows the hash in the process list. It is needed only where a new chpasswd refuses a value such as `!!`. */
function setPassword(name: string, hash: string, locks: boolean): Command {
  if (/[:\r\n]/.test(hash)) throw new ModuleError('password-invalid', 'A password hash holds no colon or line break.');
  const value = `${locks ? '!' : ''}${hash}`;
  return { argv: ['chpasswd', '-e'], stdin: `${name}:${value}\n`, otherwise: ['usermod', '-p', value, '--', name] };
}

function newMemberships(params: UserParams, groups: readonly GroupEntry[]): string[] | undefined {
  const wanted = wantedGroups(params, groups);
  if (wanted === undefined) return undefined;
  const current = groups.filter(({ members }) => members.includes(params.name)).map(({ name }) => name);
  const lacking = wanted.some((name) => !current.includes(name));
  const surplus = !params.append && current.some((name) => !wanted.includes(name));
  return lacking || surplus ? wanted : undefined;
}

function wantedGroups(params: UserParams, groups: readonly GroupEntry[]): string[] | undefined {
  return supplementaryGroups(params)?.map((key) => findGroup(groups, key).name);
}

function findGroup(groups: readonly GroupEntry[], key: string): GroupEntry {
  const found = groups.find(({ name, gid }) => name === key || String(gid) === key);
  if (found === undefined) throw new ModuleError('group-unknown', `Group ${key} does not exist`);
  return found;
}

/** Days since 1970, or -1 for never. */
function expiryDay({ expires }: UserParams): number | undefined {
  return expires === undefined ? undefined : Math.max(-1, Math.floor(expires / DAY_SECONDS));
}

function expiryDate(day: number | undefined): string | undefined {
  if (day === undefined) return undefined;
  const date = new Date(day * DAY_SECONDS * 1000);
  if (!(date.getUTCFullYear() <= 9999))
    throw new ModuleError('option-invalid', "'expires' must be in seconds since 1970.");
  return day < 0 ? '' : date.toISOString().slice(0, 10);
}
