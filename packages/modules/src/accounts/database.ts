import { type Host, ModuleError, type PlainObject, type RunOptions } from '@tsible/core/module';
import { planTool } from './planned/tools.js';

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
 * Runs a tool of the shadow suite, or under `--plan` records its effect. On failure its stderr is the task's message,
 * and `failureKeys` adds to the result.
 */
export async function runTool(
  host: Host,
  argv: readonly string[],
  failureKeys: (rc: number) => PlainObject,
  options?: RunOptions,
): Promise<{ readonly stdout: string; readonly stderr: string }> {
  const { rc, notStarted, stdout, stderr } = await (host.plan
    ? planTool(host, host.plan, { argv, ...options })
    : host.run(argv, options));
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
