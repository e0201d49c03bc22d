// Ansible leaves no process on a host between tasks. An idle shell or login of tsible's would make `userdel`,
// `usermod` or `umount` fail, so those that could are ended before a request that may change the host.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Become } from './connections.js';
import type { Login, Logins } from './logins.js';
import type { Job } from './shell/request.js';
import type { Shell } from './shell/shell.js';

/** How long Ansible's own idle login stays open, by its default `ControlPersist`. */
const IDLE_LOGIN_MS = 60_000;
/** sshd does not report when a login's process has exited. */
const LOGOUT_MS = 200;

export interface ChangingRequest {
  readonly login: Login;
  readonly shell: Shell;
  readonly jobs: readonly Job[];
}

/** Returns the exits that the request must wait for, which is usually none. */
export function endIdleProcesses(logins: Logins, request: ChangingRequest): Promise<void>[] {
  return [...logins.toMachineOf(request.login)].flatMap((other) => {
    if (shouldLogOut(other, request)) return logOut(logins, other);
    const isOwnLogin = other === request.login;
    return other.pool.endIdleShells((idle, become) => holdsMore(idle, become, request.shell, isOwnLogin));
  });
}

/** Whether an idle shell holds a user or a directory that the request's own processes do not. */
function holdsMore(idle: Shell | undefined, become: Become | undefined, own: Shell, isOwnLogin: boolean): boolean {
  // One that is still starting was opened for this very task, on another host name of the same machine.
  if (idle === undefined) return false;
  const { uid, cwd } = idle.identity;
  const holdsNoOtherUser = uid === 0 || uid === own.identity.uid || (isOwnLogin && become === undefined);
  return !holdsNoOtherUser || cwd !== own.identity.cwd;
}

/**
 * Logging in again is slow, and a firewall may limit it. So a recently used login stays open unless the request names
 * its user.
 */
function shouldLogOut({ user, pool }: Login, { login, jobs }: ChangingRequest): boolean {
  if (user === undefined || user === 'root' || user === login.user || !pool.isIdle) return false;
  return performance.now() - pool.lastUsedAt > IDLE_LOGIN_MS || jobs.some((job) => namesUser(job, user));
}

function namesUser({ words, stdin }: Job, user: string): boolean {
  const input = typeof stdin === 'string' || Buffer.isBuffer(stdin) ? [stdin] : [];
  return [...words, ...input].some((text) => text.includes(user));
}

async function logOut(logins: Logins, login: Login): Promise<void> {
  await Promise.all(login.pool.endIdleShells(() => true));
  await logins.close(login);
  await sleep(LOGOUT_MS);
}
