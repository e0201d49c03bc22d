import { defineModule, type Host, ModuleError, type ModuleResult } from '@tsible/core/module';
import { flags, refuseLocal, runTool } from '../database.js';
import type { Account } from '../records.js';
import { makeHome, makeSshKey } from './home.js';
import { sshKeyPath, type UserParams, userParams } from './params.js';
import { type Command, planChange, planCreation } from './plan.js';
import { readUser, type UserState } from './read.js';

export const user = defineModule({
  name: 'ansible.builtin.user',
  linuxOnly: true,
  checkMode: true,
  readsAhead: true,
  plans: true,
  subject: { kind: 'user', option: 'name' },
  params: userParams,
  unimplemented: ['authorization', 'hidden', 'login_class', 'profile', 'role'],
  async run({ params, host, checkMode, warn }) {
    refuseLocal(params.local);
    if (!/^[0-7]*$/.test(params.umask ?? ''))
      throw new ModuleError('option-invalid', "'umask' must be octal, as '022'.");
    if (!looksHashed(params.password)) warn("The password appears not to have been hashed: use 'password_hash'.");
    const before = await readUser(host, params);
    const exists = before.account !== undefined;
    if (checkMode && exists !== (params.state === 'present')) return { changed: true };
    const { name, state } = params;
    if (state === 'absent') return { name, state, ...(exists ? await remove(host, params) : { changed: false }) };
    return { name, state, ...(await ensurePresent(host, params, before, checkMode)) };
  },
});

async function remove(host: Host, { name, force, remove }: UserParams): Promise<ModuleResult> {
  const argv = ['userdel', ...flags({ '-f': force, '-r': remove }), '--', name];
  return { changed: true, force, remove, ...(await runTools(host, name, [{ argv }])) };
}

async function ensurePresent(
  host: Host,
  params: UserParams,
  before: UserState,
  checkMode: boolean,
): Promise<ModuleResult> {
  const { create_home, system, append, move_home } = params;
  const commands = before.account ? planChange(params, before.account, before) : planCreation(params, before);
  const run = (): Promise<ModuleResult> => runTools(host, params.name, commands);
  const output = checkMode
    ? {}
    : await (!before.account && create_home && params.home ? withParentsOf(host, params.home, run) : run());
  const state = commands.length === 0 || checkMode ? before : await readUser(host, params);
  const { account } = state;
  if (account === undefined)
    throw new ModuleError('user-missing', `The user ${params.name} was made, but cannot be found.`);
  const needsHome = create_home && !state.homeExists && account.home !== '';
  if (needsHome && !checkMode) await makeHome(host, params, account);
  const { changed: madeKey, ...key } = await ensureSshKey(host, params, { ...state, account }, checkMode);
  return {
    changed: commands.length > 0 || needsHome || madeKey === true,
    ...(before.account ? { append, move_home } : { system, create_home }),
    ...describe(params, account),
    ...key,
    ...output,
  };
}

/**
 * Older versions of useradd create only the last directory of the home. Its parents are created here, and removed again
 * on failure.
 */
async function withParentsOf(host: Host, home: string, create: () => Promise<ModuleResult>): Promise<ModuleResult> {
  const [{ missingParents }] = (await host.files.inspect([{ path: home }])).files;
  if (missingParents.length === 0) return create();
  await host.files.change(missingParents.map((path) => ({ kind: 'make-folder', path })));
  return create().catch(async (error: unknown) => {
    if (error instanceof ModuleError)
      await host.files.change([{ kind: 'remove-listed', files: [], folders: missingParents.toReversed() }]);
    throw error;
  });
}

async function ensureSshKey(
  host: Host,
  params: UserParams,
  state: UserState & { readonly account: Account },
  checkMode: boolean,
): Promise<ModuleResult> {
  if (!params.generate_ssh_key) return {};
  const changed = !state.sshKey.exists || params.force;
  if (changed && !checkMode) await makeSshKey(host, params, state.account);
  const { publicKey, fingerprint } = (changed && !checkMode ? await readUser(host, params) : state).sshKey;
  const ssh_key_file = sshKeyPath(params, state.account);
  return { changed, ssh_key_file, ssh_public_key: publicKey || null, ssh_fingerprint: fingerprint };
}

async function runTools(host: Host, name: string, commands: readonly Command[]): Promise<ModuleResult> {
  let [stdout, stderr] = ['', ''];
  const failureKeys = (rc: number) => ({ name, rc });
  for (const { argv, stdin, otherwise } of commands) {
    const output = await runTool(host, argv, failureKeys, { stdin }).catch((error: unknown) => {
      if (otherwise === undefined || !(error instanceof ModuleError) || error.code !== 'account-tool-failed')
        throw error;
      return runTool(host, otherwise, failureKeys);
    });
    stdout += output.stdout;
    stderr += output.stderr;
  }
  return { stdout: stdout || undefined, stderr: stderr || undefined };
}

function describe({ groups, password }: UserParams, { uid, gid, comment, home, shell }: Account): ModuleResult {
  const shown = password === undefined ? undefined : 'NOT_LOGGING_PASSWORD';
  return { uid, group: gid, comment, home, shell, groups: groups?.join(','), password: shown };
}

/** A lock, a modular crypt string or a DES hash. */
function looksHashed(password: string | undefined): boolean {
  return !password || /^(?:[!*]+|!*\$\w+\$.+|[./\w]{13})$/.test(password);
}
