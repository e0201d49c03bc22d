import { type Cause, field, linesOf } from './failure.js';

/** For each lock that is held: its file, and the holder's id and name. Not its arguments, which may hold a secret. */
const HOLDERS = `say() { read -r name <"/proc/$2/comm" && echo "$2 $1 $name"; }
for file in /var/lib/dpkg/lock-frontend /var/lib/dpkg/lock /var/lib/apt/lists/lock /var/cache/apt/archives/lock /var/lib/rpm/.rpm.lock /lib/apk/db/lock; do
  set -- $(ls -di "$file") && [ $# -gt 0 ] || continue
  while read -r _ _ _ _ pid place _; do [ "\${place##*:}" = "$1" ] && say "$file" "$pid"; done </proc/locks
done
for file in /run/yum.pid /var/cache/dnf/*_lock.pid /var/lib/dnf/rpmdb_lock.pid; do
  [ -s "$file" ] && say "$file" "$(cat "$file")"
done`;

/** Other programs have locks too, and word their errors alike. */
const MANAGER = /\b(?:apt|dpkg|yum|dnf5?|rpm|rpmdb|apk|package)\b/i;

export const packageLock: Cause = {
  name: 'package-lock',
  signs:
    /Could not get lock|Unable to (?:acquire the dpkg|lock (?:directory|database))|Failed to lock|locked by another process|holding the yum lock|already locked by|Waiting for process with pid/,
  async examine({ host, module, result, text }) {
    const hasLockTimeout = module?.params.lock_timeout !== undefined;
    if (!module?.installsPackages && !hasLockTimeout && !MANAGER.test(`${field(result, 'cmd') ?? ''} ${text}`))
      return undefined;
    const [, pid, file, name] = /^(\d+) (\S+) (.*)$/.exec(linesOf((await host.script(HOLDERS)).stdout)[0] ?? '') ?? [];
    if (name === undefined) return 'No process holds the package lock any longer, so the task can be run again.';
    const patience = hasLockTimeout ? "a longer 'lock_timeout'" : "'retries'";
    return `Process ${pid} (${name}) holds ${file}. Wait for it, or give the task ${patience}; do not remove the file.`;
  },
};
