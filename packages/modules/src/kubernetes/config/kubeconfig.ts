import { posix } from 'node:path';
import { Dict, didYouMean, type Host, ModuleError } from '@tsible/core/module';
import { unreadable } from '../../shared/describe.js';
import { dictAt, dictsAt, parseDocuments, textAt } from '../fields.js';

/** One kubeconfig. Relative paths in it start at `folder`. */
export interface Kubeconfig {
  readonly origin: string;
  readonly folder: string;
  readonly data: Dict;
}

/** The `cluster` and the `user` of one context. */
export type Selection = Readonly<Record<'cluster' | 'user', Kubeconfig>>;

/** Of several paths, joined by colons, those that do not exist are passed over. */
export async function readKubeconfigs(host: Host, source: Dict | string): Promise<Kubeconfig[]> {
  if (source instanceof Dict) return [{ origin: 'The inline kubeconfig', folder: '.', data: source }];
  const paths = await Promise.all(source.split(':').flatMap((path) => (path ? host.expandPath(path) : [])));
  const queries = paths.map((path) => ({ path, follow: true, contentUpTo: Number.POSITIVE_INFINITY }));
  const { files } = await host.files.inspect(queries);
  const present = files.filter(({ followed, denied }) => followed !== undefined || denied);
  return (present.length > 0 ? present : files).map(({ path, content, followed, denied }) => {
    if (content === undefined) {
      const { message, hint } = unreadable(path, followed, denied);
      throw new ModuleError('kubeconfig-unreadable', `Cannot read the kubeconfig. ${message}`, { hint });
    }
    const origin = `The kubeconfig ${path}`;
    const [data = new Dict()] = parseDocuments(content.toString(), origin, true);
    if (!(data instanceof Dict)) throw invalidKubeconfig({ origin }, 'is not a YAML mapping');
    return { origin, folder: posix.dirname(path), data };
  });
}

/** As with kubectl, the first file that has a name decides what it means. */
export function selectContext(configs: readonly Kubeconfig[], wanted: string | undefined): Selection {
  const [first = { origin: 'The kubeconfig', folder: '.', data: new Dict() }] = configs;
  const find = (part: string, name: string): Kubeconfig => {
    const entries = configs.flatMap((config) =>
      dictsAt(config.data, `${part}s`).map((entry) => ({ ...config, name: textAt(entry, 'name') ?? '', entry })),
    );
    const found = entries.find((entry) => entry.name === name);
    if (found) return { origin: found.origin, folder: found.folder, data: dictAt(found.entry, part) };
    const names = entries.map((entry) => entry.name);
    throw invalidKubeconfig(first, `has no ${part} named '${name}'`, didYouMean(name, names));
  };
  const current = [...new Set(configs.flatMap(({ data }) => textAt(data, 'current-context') || []))];
  // kubectl takes the first, and Ansible's modules the last. Either guess could change the wrong cluster.
  if (wanted === undefined && current.length > 1)
    throw invalidKubeconfig(
      { origin: 'The list of kubeconfigs' },
      `has several current contexts: ${current.join(', ')}`,
      "Give the option 'context'.",
    );
  const name = wanted ?? current[0];
  if (name === undefined) throw invalidKubeconfig(first, 'has no current-context', "Give the option 'context'.");
  const { data: context } = find('context', name);
  const user = textAt(context, 'user');
  return {
    cluster: find('cluster', textAt(context, 'cluster') ?? ''),
    user: user === undefined ? { ...first, data: new Dict() } : find('user', user),
  };
}

export function pathIn({ folder }: Kubeconfig, path: string): string {
  return posix.isAbsolute(path) ? path : `${folder}/${path}`;
}

export function invalidKubeconfig({ origin }: Pick<Kubeconfig, 'origin'>, fault: string, hint?: string): ModuleError {
  return new ModuleError('kubeconfig-invalid', `${origin} ${fault}.`, { hint });
}
