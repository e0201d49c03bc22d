import type { Host, HostPlan } from '@tsible/core/module';
import { noteLookUp } from '../planned/overlay.js';
import type { Account } from '../records.js';
import { sshKeyPath, supplementaryGroups, type UserParams } from './params.js';
import type { UserState } from './read.js';

/** Tells the plan which accounts the answer rests on, and judges the home and the SSH key by the planned files. */
export async function underPlan(host: Host, plan: HostPlan, params: UserParams, state: UserState): Promise<UserState> {
  const { account, groups } = state;
  noteLookUp(plan, 'user', params.name, account !== undefined);
  if (params.state === 'absent') return state;
  for (const key of [...(params.group ? [params.group] : []), ...(supplementaryGroups(params) ?? [])]) {
    const found = groups.find(({ name, gid }) => name === key || String(gid) === key);
    noteLookUp(plan, 'group', found?.name ?? key, found !== undefined);
  }
  return account === undefined ? state : { ...state, ...(await plannedFiles(host, plan, params, state, account)) };
}

async function plannedFiles(
  host: Host,
  plan: HostPlan,
  params: UserParams,
  real: UserState,
  account: Account,
): Promise<Pick<UserState, 'homeExists' | 'sshKey'>> {
  const home = params.create_home && account.home !== '' ? [account.home] : [];
  const key = sshKeyPath(params, account);
  const keys = params.generate_ssh_key ? [key, `${key}.pub`] : [];
  const isKeyAltered = await plan.altersAny(keys);
  const isFound = (real.homeExists || home.length === 0) && (real.sshKey.exists || keys.length === 0);
  const isAsRead = isFound && plan.find('user', params.name) === undefined;
  if (isAsRead && !isKeyAltered && !(await plan.altersAny(home))) return real;
  const { existing } = await host.files.inspect([], { exists: [...home, ...keys] });
  const exists = keys.some((path) => existing.has(path));
  if (exists && (isKeyAltered || !real.sshKey.exists))
    plan.noteUnknownResult('The SSH key is not there yet.', ['ssh_public_key', 'ssh_fingerprint']);
  return { homeExists: existing.has(account.home), sshKey: { ...real.sshKey, exists } };
}
