// A host's state, as a map from each path, `user NAME` and `group NAME` to what it is.
import { isDeepStrictEqual } from 'node:util';

export const AGEING = ['min', 'max', 'warn', 'inactive', 'expires'];
/** A plan keeps these as accounts and settings, and makes no backups. */
const NOT_PLANNED_AS_FILES = /^\/etc\/(?!cron\.d)|^\/var\/spool\/|\.\d+\.\d{4}-\d\d-\d\d@[\d:]{8}~$/;

const records = (text) => text.split('\n').flatMap((line) => (line === '' ? [] : [line.split(':')]));

/** From what plan_host.py prints. */
export function stateOf({ files, passwd, shadow, group }) {
  const secrets = new Map(records(shadow).map(([name, ...fields]) => [name, fields]));
  const users = records(passwd).map(([name, , uid, gid, comment, home, shell]) => {
    const [password, , ...days] = secrets.get(name) ?? [];
    const ageing = Object.fromEntries(AGEING.map((key, at) => [key, days[at] || '-1']));
    return [`user ${name}`, { uid, gid, comment, home, shell, password: plainHash(password), ...ageing }];
  });
  const groups = records(group).map(([name, , gid, members]) => [
    `group ${name}`,
    { gid, members: members.split(',').sort().join() },
  ]);
  const paths = Object.entries(files)
    .filter(([path]) => !NOT_PLANNED_AS_FILES.test(path))
    .map(([path, { inode: _, changedAt: __, ...entry }]) => [path, entry]);
  return new Map([...paths, ...users, ...groups]);
}

/** The marks that stand for no password at all count as one, and so do several locks. */
function plainHash(hash = '') {
  return /^[!*]*$/.test(hash) ? '' : hash.replace(/^!+/, '!');
}

/** The new entry of each key that differs; null if it is gone. */
export function differencesOf(before, after) {
  const keys = [...new Set([...before.keys(), ...after.keys()])].sort();
  return keys.flatMap((key) =>
    isDeepStrictEqual(before.get(key), after.get(key)) ? [] : [[key, after.get(key) ?? null]],
  );
}
