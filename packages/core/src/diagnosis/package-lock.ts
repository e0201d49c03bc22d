import { type Cause, field, linesOf } from './failure.js';
import lockHoldersScript from './lock-holders.sh';

/** Other programs have locks too, and word their errors alike. */
const MANAGER = /\b(?:apt|dpkg|yum|dnf5?|rpm|rpmdb|apk|package)\b/i;

export const packageLock: Cause = {
  name: 'package-lock',
  symptoms:
    /Could not get lock|Unable to (?:acquire the dpkg|lock (?:directory|database))|Failed to lock|locked by another process|holding the yum lock|already locked by|Waiting for process with pid/,
  async examine({ host, module, result, text }) {
    const hasLockTimeout = module?.params.lock_timeout !== undefined;
    if (!module?.installsPackages && !hasLockTimeout && !MANAGER.test(`${field(result, 'cmd') ?? ''} ${text}`))
      return undefined;
    const [, pid, file, name] =
      /^(\d+) (\S+) (.*)$/.exec(linesOf((await host.script(lockHoldersScript)).stdout)[0] ?? '') ?? [];
    if (name === undefined) return 'No process holds the package lock any longer, so the task can be run again.';
    const patience = hasLockTimeout ? "a longer 'lock_timeout'" : "'retries'";
    return `Process ${pid} (${name}) holds ${file}. Wait for it, or give the task ${patience}; do not remove the file.`;
  },
};
