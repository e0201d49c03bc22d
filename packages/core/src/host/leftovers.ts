import type { CommandResult } from './command.js';
import { leftoverSearch } from './files/leftovers.js';
import type { Login } from './logins.js';
import type { Job } from './shell/request.js';
import type { Shell } from './shell/shell.js';

const searchedUsers = new WeakMap<Login, Set<number>>();

/**
 * Sends the jobs. Before a user's first jobs on a connection, it finds and removes the temporary directories of lost
 * runs. The search shares the jobs' round trip if `isPlain`, which means that nothing watches their output.
 */
export async function sendAfterCleanup(
  { login, shell, isPlain }: { readonly login: Login; readonly shell: Shell; readonly isPlain: boolean },
  jobs: readonly Job[],
  send: (jobs: readonly Job[]) => Promise<CommandResult[]>,
): Promise<CommandResult[]> {
  const users = searchedUsers.get(login) ?? new Set();
  if (users.has(shell.identity.uid)) return send(jobs);
  searchedUsers.set(login, users.add(shell.identity.uid));
  const sendAlone = async (job: Job): Promise<CommandResult[]> =>
    (await shell.exchange([job], { onRoundTrip() {} })).results;
  const { listing, removal } = leftoverSearch();
  const [listed, ...results] = await (isPlain ? send([listing, ...jobs]) : sendAlone(listing));
  const job = listed && removal(listed);
  if (job !== undefined) await sendAlone(job);
  return isPlain ? results : send(jobs);
}
