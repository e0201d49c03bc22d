import { commandFailure, globToRegExp, type Host } from '@tsible/core/module';
import { acceptsVersion, type Spec } from './spec.js';

export interface Installed {
  readonly name: string;
  readonly architecture: string;
  readonly version: string;
  /** Unpacked and configured. If not, it is half installed, or only its settings are left. */
  readonly complete: boolean;
  readonly settingsOnly: boolean;
  readonly isHeld: boolean;
}

/** What dpkg and apt know without reading the package lists. */
export interface Status {
  /** When the lists were last updated, in seconds with a fraction; 0 if never. */
  readonly cacheTime: number;
  /** The host's clock. Read only if asked for. */
  readonly now: number;
  /** Those of the named packages that apt would remove once nothing needs them. */
  readonly automatic: readonly string[];
  find(spec: Spec): Installed[];
}

// dpkg is queried too, since its architecture is the host's. dpkg-query exits with 1 for a name that it does not know.
const READ_STATUS = `
stamp=/var/lib/apt/periodic/update-success-stamp
[ -e $stamp ] || stamp=/var/lib/apt/lists
date -r $stamp +%s.%N 2>/dev/null
printf '\\0'
[ -z "$1" ] || date +%s
printf '\\0'
[ -z "$2" ] || grep -sxF -A2 -e "$2" /var/lib/apt/extended_states
printf '\\0'
shift 2
[ $# = 0 ] || exec dpkg-query -W -f '\${Package} \${Architecture} \${Version} \${Status}\\n' -- dpkg "$@"`;

export async function readStatus(host: Host, names: readonly string[], { clock = false } = {}): Promise<Status> {
  const headers = names.map((name) => `Package: ${name}`).join('\n');
  const result = await host.script(READ_STATUS, [clock ? 'yes' : '', headers, ...names], { onlyReads: true });
  if (result.rc > 1) throw commandFailure({ argv: ['dpkg-query', '-W', ...names] }, result);
  const [cacheTime = '', now, marks = '', list = ''] = result.stdout.split('\0');
  const packages = list.split('\n').flatMap(parseInstalled);
  const native = packages.find(({ name }) => name === 'dpkg')?.architecture;
  return {
    cacheTime: Number.parseFloat(cacheTime) || 0,
    now: Number(now),
    automatic: Array.from(
      marks.matchAll(/^Package: (.+)\n(?:Architecture: .*\n)?Auto-Installed: 1/gm),
      ([, name = '']) => name,
    ),
    find(spec) {
      const pattern = globToRegExp(spec.name);
      const architectures = ['all', spec.architecture ?? native];
      return packages.filter(
        ({ name, architecture, version }) =>
          pattern.test(name) && architectures.includes(architecture) && acceptsVersion(spec, version),
      );
    },
  };
}

function parseInstalled(line: string): Installed[] {
  const [name = '', architecture = '', version = '', selection, , state = 'not-installed'] = line.split(' ');
  if (state === 'not-installed') return [];
  const complete = state === 'installed' || state.startsWith('triggers-');
  return [
    { name, architecture, version, complete, settingsOnly: state === 'config-files', isHeld: selection === 'hold' },
  ];
}
