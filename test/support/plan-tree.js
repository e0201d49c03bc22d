// Records the files of a lab host with systemd, to show what a run has done to them.
import { lstatSync } from 'node:fs';

/** Every file of the root that is not here is still this machine's own. */
const WRITTEN = '/run/lab-written';
/** The login and sudo write these, whatever is run afterwards. */
const LOGS_OF_THE_LOGIN =
  /^\/(?:(?:run|var)\/log\/(?:journal|lastlog|wtmp)|run\/(?:sudo|utmp|systemd\/journal))(?:\/|$)/;
const TYPES = { f: 'file', d: 'directory', l: 'link' };
const FIELDS = ['type', 'mode', 'uid', 'gid', 'target', 'checksum', 'modified'];

/** All that the host has written since it was made: the upper layer of its root, and its file systems in memory. */
export async function recordTree(host) {
  const mounts = `$(findmnt --raw --noheadings --types tmpfs --output TARGET | grep -vE '^/(proc|sys)/')`;
  const files = await find(host, `${mounts} -xdev`);
  if (!files.has(WRITTEN)) throw new Error(`${host.name} does not show what it has written.`);
  return new Map(Array.from(files, ([path, file]) => [path.replace(WRITTEN, '') || '/', file]));
}

/** A map from each of the paths that exists to `{ type, mode, owner, group, target, checksum }`. */
export async function describeFiles(host, paths) {
  const quoted = paths.map((path) => `'${path.replaceAll("'", "'\\''")}'`);
  return paths.length === 0 ? new Map() : find(host, `${quoted.join(' ')} -maxdepth 0`);
}

/** A list of `{ path, difference }`, without the logs of the login. */
export function treeDifferences(before, after) {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => !LOGS_OF_THE_LOGIN.test(path))
    .map((path) => ({ path, difference: differenceOf(before.get(path) ?? lowerDirectory(path), after.get(path)) }))
    .filter(({ difference }) => difference !== '');
}

function differenceOf(before, after) {
  if (after === undefined) return 'removed';
  if (before === undefined) return 'written';
  return FIELDS.filter((field) => before[field] !== after[field]).join(', ');
}

/** A directory comes into the upper layer, unchanged, as soon as anything below it is written. */
function lowerDirectory(path) {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return undefined;
  const mode = (stats.mode & 0o7777).toString(8).padStart(4, '0');
  return { type: 'directory', mode, uid: String(stats.uid), gid: String(stats.gid) };
}

/** A path that is missing, or vanishes meanwhile, is left out. */
async function find(host, words) {
  const output = await host.sh(String.raw`find ${words} -printf '%y\t%m\t%U\t%G\t%u\t%g\t%T@\t%l\t%p\0' || true
    printf 'checksums\0'
    find ${words} -type f -exec sha1sum --zero {} + || true`);
  const lines = output.split('\0').slice(0, -1);
  const records = lines.slice(0, lines.indexOf('checksums'));
  const checksums = new Map(lines.slice(records.length + 1).map((line) => [line.slice(42), line.slice(0, 40)]));
  return new Map(
    records.map((record) => {
      const [letter, mode, uid, gid, owner, group, time, target, ...rest] = record.split('\t');
      const path = rest.join('\t');
      const file = { type: TYPES[letter] ?? letter, mode: mode.padStart(4, '0'), uid, gid, owner, group };
      // A directory's time moves with a temporary file, and that of a pipe or a device with each use.
      const modified = letter === 'f' ? time : undefined;
      return [path, { ...file, target: target || undefined, checksum: checksums.get(path), modified }];
    }),
  );
}
