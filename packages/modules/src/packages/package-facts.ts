import { defineModule, ModuleError, type PlainObject, param } from '@tsible/core/module';
import { invalidOption } from '../shared/options.js';
import { PARSABLE_LOCALE } from './converge.js';

type Package = PlainObject & { readonly name: string };

interface Lister {
  /** Shell text that prints nothing where the manager is missing. */
  readonly script: string;
  parse(output: string): Package[];
}

// The origin of an installed version is that of the first list which has it.
const LIST_DEBS = `dpkg-query -W -f '\${db:Status-Status} \${binary:Package} \${Version} \${Architecture} \${Section}\\n' || exit
printf '\\0'; apt-cache policy; printf '\\0'; apt-cache policy $(dpkg-query -W -f '\${binary:Package} ')`;

/** In the order in which `auto` tries them. */
const LISTERS: Readonly<Record<string, Lister>> = {
  apk: {
    script: 'apk info -v',
    parse: (output) =>
      Array.from(output.matchAll(/^(\S+)-([^-\s]+)-([^-\s]+)$/gm), ([, name = '', version, release]) => ({
        name,
        version,
        release,
      })),
  },
  apt: { script: LIST_DEBS, parse: parseDebs },
  rpm: {
    script: `rpm -qa --qf '%{NAME} %{VERSION} %{RELEASE} %{EPOCH} %{ARCH}\\n'`,
    parse: (output) =>
      Array.from(
        output.matchAll(/^(\S+) (\S+) (\S+) (\S+) (\S+)$/gm),
        ([, name = '', version, release, epoch, arch]) => ({
          name,
          version,
          release,
          epoch: epoch === '(none)' ? 'None' : epoch,
          arch: arch === '(none)' ? 'None' : arch,
        }),
      ),
  },
};

const RPM_FRONT_ENDS = ['dnf', 'dnf5', 'yum', 'zypper'];
const UNIMPLEMENTED = ['openbsd_pkg', 'pacman', 'pkg', 'pkg5', 'pkg_info', 'pkgng', 'portage'];

export const packageFacts = defineModule({
  name: 'ansible.builtin.package_facts',
  checkMode: true,
  factNames: /^packages$/,
  params: {
    manager: param.list(param.str(), { default: ['auto'] }),
    strategy: param.choice(['first', 'all'], { default: 'first' }),
  },
  async run({ params: { manager, strategy }, host }) {
    const names = [...new Set(manager.flatMap(managersFor))];
    const listers = names.flatMap((source) => (LISTERS[source] ? { ...LISTERS[source], source } : []));
    const outputs = await host.runAll(
      listers.map(({ script }) => ({ argv: ['sh', '-c', script], env: PARSABLE_LOCALE })),
    );
    const lists = listers
      .map(({ parse, source }, at) => parse(outputs[at]?.stdout ?? '').map((found) => ({ ...found, source })))
      .filter((list) => list.length > 0);
    if (lists.length === 0) {
      const message = `Could not detect a supported package manager from the following list: ${names.join(', ')}`;
      throw new ModuleError(manager.includes('auto') ? 'option-unimplemented' : 'package-manager-unknown', message);
    }
    const packages = new Map<string, Package[]>();
    for (const found of lists.slice(0, strategy === 'first' ? 1 : undefined).flat())
      packages.set(found.name, [...(packages.get(found.name) ?? []), found]);
    return { changed: false, ansible_facts: { packages: Object.fromEntries(packages) } };
  },
});

function managersFor(written: string): string[] {
  const name = written.toLowerCase();
  if (name === 'auto') return Object.keys(LISTERS);
  if (Object.hasOwn(LISTERS, name)) return [name];
  if (RPM_FRONT_ENDS.includes(name)) return ['rpm'];
  if (UNIMPLEMENTED.includes(name))
    throw new ModuleError('option-unimplemented', `The manager '${name}' of package_facts is not implemented.`);
  throw invalidOption(`Unsupported package managers requested: ${written}`);
}

function parseDebs(output: string): Package[] {
  const [list = '', indexes = '', policies = ''] = output.split('\0');
  const origins = new Map(
    Array.from(indexes.matchAll(/^ *-?\d+ (.+)\n +release (?:.*,)?o=([^,\n]*)/gm), ([, index, origin]) => [
      index,
      origin,
    ]),
  );
  const indexOf = new Map(
    Array.from(policies.matchAll(/^(\S+):\n(?: .*\n)*? \*\*\* .*\n +-?\d+ (.+)/gm), ([, name, index]) => [name, index]),
  );
  const rows = list.matchAll(/^(?!not-installed|config-files)\S+ (\S+) (\S+) (\S+) (.*)$/gm);
  return Array.from(rows, ([, qualified = '', version, arch, category]) => {
    // apt adds the architecture only to the name of a foreign package.
    const name = indexOf.has(qualified) ? qualified : qualified.replace(/:.*/, '');
    return { name, version, arch, category, origin: origins.get(indexOf.get(name)) ?? '' };
  });
}
