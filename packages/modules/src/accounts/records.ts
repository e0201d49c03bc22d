import { type Host, ModuleError, type ShellScript } from '@tsible/core/module';

export interface Account {
  readonly uid: number;
  readonly gid: number;
  readonly comment: string;
  readonly home: string;
  readonly shell: string;
}

/** The fields of /etc/shadow. An empty number is -1. */
export interface Shadow {
  readonly hash: string;
  readonly min: number;
  readonly max: number;
  readonly warn: number;
  readonly inactive: number;
  readonly expires: number;
}

export interface GroupEntry {
  readonly name: string;
  readonly gid: number;
  readonly members: readonly string[];
}

const ACCOUNT_FILES = ['/etc/passwd', '/etc/group', '/etc/shadow'];

/** Runs a script that reads accounts. Its failure is never taken for a missing account. */
export async function readAccounts(host: Host, script: ShellScript, args: readonly string[]): Promise<string> {
  if (await host.plan?.altersAny(ACCOUNT_FILES))
    host.plan?.noteUnknown('An earlier task edits the account files, so the accounts are not known.');
  const { rc, stdout, stderr } = await host.script(script, args, { onlyReads: true });
  if (rc !== 0)
    throw new ModuleError('accounts-unreadable', stderr.trim() || `Reading accounts ended with code ${rc}.`);
  return stdout;
}

export function records(text: string): string[][] {
  return text.split('\n').flatMap((line) => (line === '' ? [] : [line.split(':')]));
}

export function parseGroups(text: string): GroupEntry[] {
  return records(text).map(([name = '', , gid, members = '']) => ({
    name,
    gid: Number(gid),
    members: members.split(',').filter(Boolean),
  }));
}

export function toAccount([, , uid, gid, comment = '', home = '', shell = '']: readonly string[]): Account {
  return { uid: Number(uid), gid: Number(gid), comment, home, shell };
}

export function toShadow([, hash = '', , ...rest]: readonly string[]): Shadow {
  const [min = -1, max = -1, warn = -1, inactive = -1, expires = -1] = rest.map((field) => Number(field || -1));
  return { hash, min, max, warn, inactive, expires };
}
