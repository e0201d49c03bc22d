import { TsibleError } from '../../errors/index.js';
import { positionOf } from '../../files/index.js';
import type { Dict, Raw } from '../../values/index.js';
import type { Inventory } from '../inventory.js';
import type { Listing, SourceContext } from './source.js';

/** A source that one of Ansible's inventory plugins reads, through the bridge. */
export async function readPluginInventory(
  path: string,
  plugin: string,
  context: SourceContext,
  config?: Dict<Raw>,
): Promise<void> {
  const { inventory } = context;
  const { hosts, groups } = await context.readWithAnsible(path, listingOf(inventory)).catch((error: unknown) => {
    if (!(error instanceof TsibleError) || error.code !== 'bridge-unsupported') throw error;
    throw new TsibleError('plugin-unimplemented', `The inventory plugin '${plugin}' runs only through Ansible.`, {
      position: config && positionOf(config, 'plugin'),
      hint: error.message,
    });
  });
  const kept = new Set(hosts.map(({ name }) => name));
  const removed = [...inventory.hosts.keys()].find((name) => !kept.has(name));
  if (removed !== undefined) {
    const message = `The inventory plugin '${plugin}' removes '${removed}' of an earlier source, which is not supported.`;
    throw new TsibleError('plugin-unimplemented', message);
  }
  for (const { name, vars } of hosts) inventory.setVariables(inventory.addHost(name), vars);
  for (const { name, hosts: members, children, vars } of groups) {
    const group = inventory.addGroup(name);
    inventory.setVariables(group, vars);
    // The members of these two groups are computed after all sources are read.
    if (group === inventory.all || group === inventory.ungrouped) continue;
    for (const member of members) inventory.addHost(member, group);
    for (const child of children) inventory.addChild(group, inventory.addGroup(child));
  }
}

function listingOf({ hosts, groups }: Inventory): Listing {
  const namesOf = (members: Iterable<{ readonly name: string }>): string[] => Array.from(members, ({ name }) => name);
  return {
    hosts: Array.from(hosts.values(), ({ name, vars }) => ({ name, vars })),
    groups: Array.from(groups.values(), ({ name, vars, hosts, children }) => ({
      name,
      vars,
      hosts: namesOf(hosts),
      children: namesOf(children),
    })),
  };
}
