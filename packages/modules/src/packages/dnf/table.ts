import { type RpmPackage, rpmPackage } from './rpm.js';

export interface Step extends RpmPackage {
  readonly action: 'install' | 'upgrade' | 'downgrade' | 'remove';
}

const ACTIONS: Readonly<Record<string, Step['action']>> = {
  Installing: 'install',
  Reinstalling: 'install',
  Upgrading: 'upgrade',
  Updating: 'upgrade',
  Downgrading: 'downgrade',
  Removing: 'remove',
};

/** Reads the table that dnf and yum print before a transaction. A long name pushes the rest of its row down a line. */
export function parseTransaction(stdout: string): Step[] {
  const [table = ''] = stdout.split(/^Transaction Summary/m);
  return Array.from(table.matchAll(/^(\w+)[\w /]*:\n((?: .*\n)+)/gm)).flatMap(([, heading = '', rows = '']) => {
    const action = ACTIONS[heading];
    if (action === undefined) return [];
    const found = rows.matchAll(/^ (\S+)\s+(\S+)\s+(\S+-\S+)\s+\S+\s+[\d.]+/gm);
    return Array.from(found, ([, ...fields]) => ({ ...rpmPackage(fields), action }));
  });
}
