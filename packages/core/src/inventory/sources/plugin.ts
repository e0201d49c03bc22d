import { TsibleError } from '../../errors/index.js';
import { positionOf } from '../../files/index.js';
import type { Dict, Raw } from '../../values/index.js';
import type { SourceContext } from './source.js';

/** A source that one of Ansible's inventory plugins reads, through the bridge. */
export async function readPluginInventory(
  path: string,
  plugin: string,
  context: SourceContext,
  config?: Dict<Raw>,
): Promise<void> {
  const { inventory } = context;
  const { hosts, groups } = await context.readWithAnsible(path).catch((error: unknown) => {
    if (!(error instanceof TsibleError) || error.code !== 'bridge-unsupported') throw error;
    throw new TsibleError('plugin-unimplemented', `The inventory plugin '${plugin}' runs only through Ansible.`, {
      position: config && positionOf(config, 'plugin'),
      hint: error.message,
    });
  });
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
