import { type Host, ModuleError } from '@tsible/core/module';
import { withPlanned } from '../planned/overlay.js';
import {
  type Account,
  type GroupEntry,
  parseGroups,
  readAccounts,
  records,
  type Shadow,
  toAccount,
  toShadow,
} from '../records.js';
import { sshKeyFile, supplementaryGroups, type UserParams } from './params.js';
import readUserScript from './read-user.sh';
import { underPlan } from './under-plan.js';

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
  const { plan } = host;
  const groups = supplementaryGroups(params);
  const needsShadow = params.state === 'present' && concernsShadow(params);
  const wanted = [needsShadow ? 'yes' : '', groups ? 'yes' : '', params.generate_ssh_key ? sshKeyFile(params) : ''];
  const stdout = await readAccounts(host, readUserScript, [name, ...wanted, group ?? name, ...(groups ?? [])]);
  const [passwd = '', shadow = '', known = '', home, key, publicKey = '', fingerprint = ''] = stdout.split('\0');
  const fieldsIn = (text: string): string[] | undefined => records(text).find(([first]) => first === name);
  const seesPlannedShadow = needsShadow && plan !== undefined && (await host.identity()).uid === 0;
  const account = fieldsIn(withPlanned(plan, 'passwd', passwd));
  const secret = fieldsIn(seesPlannedShadow ? withPlanned(plan, 'shadow', shadow) : shadow);
  if (needsShadow && account !== undefined && secret === undefined) {
    throw new ModuleError('shadow-unreadable', `The shadow entry of ${name} cannot be read.`, {
      hint: 'Passwords and expiry dates need become, and an account in /etc/shadow.',
    });
  }
  const state = {
    account: account && toAccount(account),
    shadow: secret && toShadow(secret),
    groups: parseGroups(withPlanned(plan, 'group', known)),
    homeExists: home === 'yes',
    sshKey: { exists: key === 'yes', publicKey: publicKey.trim(), fingerprint: fingerprint.trim() },
  };
  return plan ? underPlan(host, plan, params, state) : state;
}

function concernsShadow(params: UserParams): boolean {
  const { password_lock, expires, password_expire_min, password_expire_max, password_expire_warn } = params;
  const password = params.update_password === 'always' ? params.password : undefined;
  const ages = [password_expire_min, password_expire_max, password_expire_warn, params.password_expire_account_disable];
  return [password, password_lock, expires, ...ages].some((value) => value !== undefined);
}
