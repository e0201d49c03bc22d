import { commandFailure, globToRegExp, type Host, ModuleError } from '@tsible/core/module';
import readStatusScript from './read-status.sh';
import { acceptsVersion, type Spec } from './spec.js';

export interface Installed {
  readonly name: string;
  readonly architecture: string;
  readonly version: string;
  /**
   * True if the package is unpacked and configured. Otherwise it is half installed, or only its configuration files
   * remain.
   */
  readonly complete: boolean;
  readonly settingsOnly: boolean;
}

/** What dpkg and apt know without reading the package lists. */
export interface Status {
  /** When the lists were last updated, in seconds with a fraction; 0 if never. */
  readonly cacheTime: number;
  /** The host's clock. Read only if asked for. */
  readonly now: number;
  /** The named packages that are marked as automatically installed. */
  readonly automatic: readonly string[];
  /** The named packages that are on hold, whether or not they are installed. */
  readonly held: readonly string[];
  find(spec: Spec): Installed[];
}

export async function readStatus(host: Host, names: readonly string[], { clock = false } = {}): Promise<Status> {
  const headers = names.map((name) => `Package: ${name}`).join('\n');
  const result = await host.script(readStatusScript, [clock ? 'yes' : '', headers, ...names], { onlyReads: true });
  const [cacheTime = '', now, marks = '', list = ''] = result.stdout.split('\0');
  const packages = list.split('\n').flatMap(parseInstalled);
  const native = packages.find(({ name }) => name === 'dpkg')?.architecture;
  // The code 1 means an unknown name only if dpkg-query did list dpkg itself.
  if (result.rc > 1 || (result.rc === 1 && native === undefined))
    throw commandFailure({ argv: ['dpkg-query', '-W', ...names] }, result);
  if (clock && !Number(now))
    throw new ModuleError('command-failed', `date did not print the time: ${result.stderr.trim()}`);
  return {
    cacheTime: Number.parseFloat(cacheTime) || 0,
    now: Number(now),
    automatic: Array.from(
      marks.matchAll(/^Package: (.+)\n(?:Architecture: .*\n)?Auto-Installed: 1/gm),
      ([, name = '']) => name,
    ),
    held: Array.from(list.matchAll(/^(\S+) \S* \S* hold /gm), ([, name = '']) => name),
    find(spec) {
      const pattern = globToRegExp(spec.name);
      const architectures = ['all', spec.architecture ?? native];
      const found = packages.filter(
        ({ name, architecture }) => pattern.test(name) && architectures.includes(architecture),
      );
      return withPlanned(host, spec, found).filter(({ version }) => version === '' || acceptsVersion(spec, version));
    },
  };
}

/** A planned package has an empty version if that is not known. */
function withPlanned({ plan }: Host, spec: Spec, onHost: readonly Installed[]): readonly Installed[] {
  if (plan === undefined) return onHost;
  const pattern = globToRegExp(spec.name);
  const planned = [...plan.all('package').keys()].filter((name) => pattern.test(name));
  const names = [...new Set([...onHost.map(({ name }) => name), ...planned, spec.name])];
  return names.flatMap((name): Installed[] => {
    const state = plan.find('package', name);
    if (state === undefined) return onHost.filter((one) => one.name === name);
    if (state?.version === '' && (spec.exactly ?? spec.atLeast) !== undefined)
      plan.noteUnknown(`It is not known which version of ${name} is installed by then.`, { kind: 'package', name });
    return state === null
      ? []
      : [{ name, architecture: '', version: state.version, complete: true, settingsOnly: false }];
  });
}

function parseInstalled(line: string): Installed[] {
  const [name = '', architecture = '', version = '', , , state = 'not-installed'] = line.split(' ');
  if (state === 'not-installed') return [];
  const complete = state === 'installed' || state.startsWith('triggers-');
  return [{ name, architecture, version, complete, settingsOnly: state === 'config-files' }];
}
