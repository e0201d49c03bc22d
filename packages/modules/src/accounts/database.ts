import { type Host, ModuleError, type PlainObject, type RunOptions, type ShellScript } from '@tsible/core/module';

export interface GroupEntry {
  readonly name: string;
  readonly gid: number;
  readonly members: readonly string[];
}

export function parseGroups(text: string): GroupEntry[] {
  return records(text).map(([name = '', , gid, members = '']) => ({
    name,
    gid: Number(gid),
    members: members.split(','),
  }));
}

/** Runs a script that reads accounts. Its failure is never taken for a missing account. */
export async function readAccounts(host: Host, script: ShellScript, args: readonly string[]): Promise<string> {
  const { rc, stdout, stderr } = await host.script(script, args, { onlyReads: true });
  if (rc !== 0)
    throw new ModuleError('accounts-unreadable', stderr.trim() || `Reading accounts ended with code ${rc}.`);
  return stdout;
}

export function records(text: string): string[][] {
  return text.split('\n').flatMap((line) => (line === '' ? [] : [line.split(':')]));
}

/** Builds command-line flags. An unset or false option is omitted, and a `true` one has no value. */
export function flags(options: Readonly<Record<string, string | number | boolean | undefined>>): string[] {
  return Object.entries(options).flatMap(([flag, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? [flag] : [flag, String(value)];
  });
}

/** Settings that override login.defs for one call. */
export function loginDefs(settings: Readonly<Record<string, string | number | undefined>>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => (value === undefined ? [] : ['-K', `${key}=${value}`]));
}

/**
 * Nothing has changed before these tools run. So if one is missing, the task can fall back to Ansible, which also
 * supports Alpine's `adduser`.
 */
const OPENING_TOOLS = /^(?:user|group)(?:add|mod|del)$/;

/**
 * Runs a tool of the shadow suite. On failure its stderr is the task's message, and `failureKeys` adds to the result.
 */
export async function runTool(
  host: Host,
  argv: readonly string[],
  failureKeys: (rc: number) => PlainObject,
  options?: RunOptions,
): Promise<{ readonly stdout: string; readonly stderr: string }> {
  const { rc, notStarted, stdout, stderr } = await host.run(argv, options);
  if (notStarted !== undefined) {
    const code = OPENING_TOOLS.test(argv[0] ?? '') ? 'option-unimplemented' : 'account-tool-missing';
    throw new ModuleError(code, `Failed to find required executable "${argv[0]}".`, {
      hint: "Install the shadow tools ('passwd' on Debian, 'shadow-utils' on Red Hat, 'shadow' on Alpine), and use become.",
    });
  }
  if (rc !== 0) throw new ModuleError('account-tool-failed', stderr, { result: failureKeys(rc) });
  return { stdout, stderr };
}

export function refuseLocal(local: boolean): void {
  if (local)
    throw new ModuleError('option-unimplemented', "The option 'local', which uses libuser, is not implemented.");
}
