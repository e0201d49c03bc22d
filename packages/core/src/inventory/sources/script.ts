import { ParseError, ValueError } from '../../errors/index.js';
import { outputOf } from '../../files/index.js';
import { Dict, parseJson, type Raw, toText, type Value } from '../../values/index.js';
import type { InventoryHost } from '../inventory.js';
import type { SourceContext } from './source.js';

/** A dynamic inventory: `--list` gives the groups, and `--host` a host's variables unless `_meta` has them all. */
export async function readInventoryScript(path: string, context: SourceContext): Promise<void> {
  const { inventory, loader } = context;
  const invalid = (reason: string): ParseError =>
    new ParseError('inventory-script', `The inventory script '${path}' ${reason}`);
  const mapping = (value: Value | undefined, what: string): Dict => {
    if (value instanceof Dict) return value;
    if (value === undefined || value === null) return new Dict();
    throw invalid(`gave ${what} that is not a JSON object.`);
  };
  const names = (value: Value | undefined, what: string): string[] => {
    if (Array.isArray(value)) return value.map(toText);
    if (value === undefined) return [];
    throw invalid(`gave ${what} that is not a list.`);
  };
  const trusted = (vars: Dict): [Value, Raw][] => Array.from(vars, ([name, value]) => [name, loader.trust(value)]);
  const ask = async (...args: string[]): Promise<Dict> => {
    const output = await outputOf(path, args, context.program);
    try {
      return mapping(output.trim() === '' && args[0] === '--host' ? null : parseJson(output), 'an answer');
    } catch (error) {
      throw error instanceof ValueError ? invalid(`did not print JSON for ${args[0]}. ${error.message}`) : error;
    }
  };

  const listing = await ask('--list');
  const hosts = new Set<InventoryHost>();
  for (const [name, written] of listing) {
    if (name === '_meta') continue;
    const body = Array.isArray(written) ? Dict.of(['hosts', written]) : asGroup(name, mapping(written, 'a group'));
    const group = inventory.addGroup(toText(name));
    for (const host of names(body.get('hosts'), "'hosts'")) hosts.add(inventory.addHost(host, group));
    inventory.setVariables(group, trusted(mapping(body.get('vars'), "'vars'")));
    for (const child of names(body.get('children'), "'children'")) inventory.addChild(group, inventory.addGroup(child));
  }
  const hostvars = mapping(listing.get('_meta'), "'_meta'").get('hostvars');
  for (const host of hosts) {
    const vars =
      hostvars === undefined ? await ask('--host', host.name) : mapping(hostvars, "'hostvars'").get(host.name);
    inventory.setVariables(host, trusted(mapping(vars, "a host's variables")));
  }
}

/** In an old form, an entry that has only variables is one host, in a group of the same name. */
function asGroup(name: Value, entry: Dict): Dict {
  const isHost = entry.size > 0 && !['hosts', 'vars', 'children'].some((key) => entry.has(key));
  return isHost ? Dict.from({ hosts: [name], vars: entry }) : entry;
}
