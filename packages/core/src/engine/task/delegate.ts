import { settingByName } from '../../config/index.js';
import { TsibleError } from '../../errors/index.js';
import type { ResultEvent } from '../../events/index.js';
import type { Inventory, InventoryHost } from '../../inventory/index.js';
import { convert } from '../../module/index.js';
import { Dict, type Raw, ScopeView } from '../../values/index.js';
import type { Layer } from '../../vars/index.js';
import { Evaluator } from './evaluator.js';
import type { Item, Job } from './job.js';
import { resolveConnection } from './target.js';

/** Connection variables that Ansible defines for every task, where the inventory has not set them. */
export function connectionFallbacks({ runtime, leaf, host }: Job, { scope }: Evaluator): Layer {
  const { settings } = runtime.project;
  const { connection, remote_user } = leaf.context.keywords;
  const get = (name: string): Raw | undefined => {
    const [, setting] = /^ansible_(?:ssh_)?(host|user|port|timeout|pipelining)$/.exec(name) ?? [];
    if (setting === undefined && !/^ansible_(?:connection|shell_executable|module_compression)$/.test(name))
      return undefined;
    const fallbacks: Readonly<Record<string, Raw | undefined>> = {
      host: host.name,
      user: remote_user?.[0] ?? settings.remoteUser,
      port: settings.remotePort,
      timeout: settings.timeout,
      pipelining: settingByName(settings, 'ANSIBLE_PIPELINING'),
      ansible_connection: connection?.[0] ?? settings.transport,
      ansible_shell_executable: settings.executable,
      ansible_module_compression: settingByName(settings, 'DEFAULT_MODULE_COMPRESSION'),
    };
    if (setting === undefined) return fallbacks[name];
    return scope.get(`ansible_ssh_${setting}`) ?? scope.get(`ansible_${setting}`) ?? fallbacks[setting];
  };
  return { get, keys: () => [] };
}

/**
 * Resolves `delegate_to`. The task keeps its own host's variables, except that `ansible_host` and its like describe the
 * delegate.
 */
export async function delegateOf(pass: Pick<Item, 'job' | 'evaluator' | 'loopVars'>): Promise<Partial<Item>> {
  const { job, evaluator, loopVars } = pass;
  const name = await evaluator.keyword('delegate_to', convert.str);
  if (name === undefined) return {};
  if (name === '') throw new TsibleError('delegate-empty', "'delegate_to' gave an empty host name.");
  const host = findHost(job.runtime.project.inventory, name);
  const variables = (await Evaluator.open(job.runtime, job.leaf, host)).over(loopVars);
  const connection = await resolveConnection({ runtime: job.runtime, host, variables, keywords: evaluator });
  const address =
    connection.kind === 'ssh' ? connection.address : await variables.variable(['ansible_host'], convert.str);
  const seen = evaluator.under(
    Dict.of<Raw>(
      ['ansible_host', address ?? name],
      ['ansible_ssh_host', address ?? name],
      ['ansible_delegated_vars', Dict.of<Raw>([name, new ScopeView(variables.scope)])],
      ['ansible_connection', connection.kind === 'plugin' ? connection.name : connection.kind],
    ),
  );
  return {
    evaluator: seen.under(connectionFallbacks(job, seen)),
    delegate: {
      name,
      host,
      evaluator: variables,
      address: connection.kind === 'ssh' && address !== name ? address : undefined,
      takesFacts: (await evaluator.keyword('delegate_facts', convert.bool)) ?? false,
    },
  };
}

/** The delegate as events show it. It is undefined if the host delegates to itself. */
export function shownDelegate({ delegate, job }: Item): ResultEvent['delegate'] {
  return delegate === undefined || delegate.name === job.host.name
    ? undefined
    : { name: delegate.name, address: delegate.address };
}

/** A delegate that is not in the inventory is still a valid host, with the variables of `all`. */
function findHost(inventory: Inventory, name: string): InventoryHost {
  const unlisted = inventory.cached('delegates', () => new Map<string, InventoryHost>());
  const host = inventory.host(name) ??
    unlisted.get(name) ?? { name, vars: new Dict<Raw>(), groups: new Set(), implicit: true };
  if (host.implicit) unlisted.set(name, host);
  return host;
}
