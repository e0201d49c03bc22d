import { defineModule, ModuleError, type PlainObject, param } from '@tsible/core/module';
import { invalidOption } from '../shared/options.js';
import { PARSABLE_LOCALE } from './converge.js';
import listPackages from './list-packages.sh';

type Package = PlainObject & { readonly name: string };

/** For each manager, in the order in which `auto` tries them, the reader of its list. */
const PARSERS: Readonly<Record<string, (list: string) => Package[]>> = {
  apk: (list) =>
    Array.from(list.matchAll(/^(\S+)-([^-\s]+)-([^-\s]+)$/gm), ([, name = '', version, release]) => ({
      name,
      version,
      release,
    })),
  apt: (list) =>
    Array.from(
      list.matchAll(/^ (\S+) (\S+) (\S+); ?(\S*); ?(.*)$/gm),
      ([, name = '', version, arch, category, origin]) => ({ name, version, arch, category, origin }),
    ),
  rpm: (list) =>
    Array.from(list.matchAll(/^(\S+) (\S+) (\S+) (\S+) (\S+)$/gm), ([, name = '', version, release, epoch, arch]) => ({
      name,
      version,
      release,
      epoch: epoch === '(none)' ? 'None' : epoch,
      arch: arch === '(none)' ? 'None' : arch,
    })),
};

const RPM_FRONT_ENDS = ['dnf', 'dnf5', 'yum', 'zypper'];
const UNIMPLEMENTED = ['openbsd_pkg', 'pacman', 'pkg', 'pkg5', 'pkg_info', 'pkgng', 'portage'];

export const packageFacts = defineModule({
  name: 'ansible.builtin.package_facts',
  linuxOnly: true,
  checkMode: true,
  plans: true,
  neverChanges: true,
  factNames: /^packages$/,
  params: {
    manager: param.list(param.str(), { default: ['auto'] }),
    strategy: param.choice(['first', 'all'], { default: 'first' }),
  },
  async run({ params: { manager, strategy }, host }) {
    const names = [...new Set(manager.flatMap(managersFor))];
    const options = { env: PARSABLE_LOCALE, onlyReads: true };
    const { rc, stdout, stderr } = await host.script(listPackages, [strategy, ...names], options);
    if (rc !== 0) throw new ModuleError('package-list-failed', `Could not list the packages: ${stderr.trim()}`);
    const outputs = stdout.split('\0');
    const lists = names
      .map((source, at) => PARSERS[source]?.(outputs[at] ?? '').map((found) => ({ ...found, source })) ?? [])
      .filter((list) => list.length > 0);
    if (lists.length === 0) {
      const message = `Could not detect a supported package manager from the following list: ${names.join(', ')}`;
      throw new ModuleError(manager.includes('auto') ? 'option-unimplemented' : 'package-manager-unknown', message);
    }
    const packages = new Map<string, Package[]>();
    for (const found of lists.flat()) packages.set(found.name, [...(packages.get(found.name) ?? []), found]);
    const planned = Array.from(
      host.plan?.all('package').keys() ?? [],
      (name) => [name, host.plan?.find('package', name)] as const,
    );
    for (const [name, state] of planned) {
      if (state === null) packages.delete(name);
      else packages.set(name, [{ name }]);
    }
    const added = planned.flatMap(([name, state]) => (state === null ? [] : name));
    if (added.length > 0) host.plan?.noteUnknownResult('The details of a planned package are not known.', added);
    return { changed: false, ansible_facts: { packages: Object.fromEntries(packages) } };
  },
});

function managersFor(written: string): string[] {
  const name = written.toLowerCase();
  if (name === 'auto') return Object.keys(PARSERS);
  if (Object.hasOwn(PARSERS, name)) return [name];
  if (RPM_FRONT_ENDS.includes(name)) return ['rpm'];
  if (UNIMPLEMENTED.includes(name))
    throw new ModuleError('option-unimplemented', `The manager '${name}' of package_facts is not implemented.`);
  throw invalidOption(`Unsupported package managers requested: ${written}`);
}
