import type { PlainObject } from '@tsible/core/module';
import type { DnfCli } from './cli.js';

const FORMAT = '%{name} %{epoch} %{version} %{release} %{arch} %{repoid}\\n';
const SELECTIONS: Readonly<Record<string, string>> = {
  installed: '--installed',
  available: '--available',
  updates: '--upgrades',
  upgrades: '--upgrades',
};

/** The answer to `list`: repositories, a class of packages, or the packages that match a spec. */
export async function listPackages(cli: DnfCli, what: string): Promise<PlainObject[]> {
  if (what === 'repos' || what === 'repositories') {
    const table = await cli.run(['-q', 'repolist']);
    return Array.from(table.matchAll(/^(?!repo id)\S+/gm), ([repoid]) => ({ repoid, state: 'enabled' }));
  }
  const query = (...words: string[]): Promise<string> => cli.run(['-q', 'repoquery', '--qf', FORMAT, ...words]);
  const selection = Object.hasOwn(SELECTIONS, what) ? SELECTIONS[what] : undefined;
  const text = selection ? await query(selection) : `${await query('--installed', what)}\n${await query(what)}`;
  return Array.from(text.matchAll(/^(\S+) (\d+) (\S+) (\S+) (\S+) (\S+)$/gm), (fields) => {
    const [, name, epoch, version, release, arch, repo] = fields;
    const nevra = `${epoch}:${name}-${version}-${release}.${arch}`;
    const yumstate = repo === '@System' ? 'installed' : 'available';
    return { name, epoch, version, release, arch, repo, nevra, envra: nevra, yumstate };
  });
}
