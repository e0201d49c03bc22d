import { didYouMean, ParseError, placed } from '../../errors/index.js';
import { positionOf, positionOfKey } from '../../files/index.js';
import { asWritten, Dict, isTruthy, type Raw, toText, type Value } from '../../values/index.js';
import type { Group } from '../inventory.js';
import { addHosts, type SourceContext } from './source.js';

const SECTIONS = ['hosts', 'vars', 'children'];

export function readYamlInventory(groups: Dict<Raw>, context: SourceContext): void {
  for (const [name, body] of groups) {
    if (body === null || body instanceof Dict) readGroup(groups, name, context);
    else
      context.warn(
        `Skipping '${toText(name)}', since a group must be a mapping, or empty.`,
        positionOfKey(groups, name),
      );
  }
}

function readGroup(parent: Dict<Raw>, name: Value, context: SourceContext): Group {
  const { inventory, warn } = context;
  const body = mappingAt(parent, name, `The group '${toText(name)}'`);
  const group = inventory.addGroup(toText(name));
  for (const key of body.keys()) {
    if (key === 'vars') {
      inventory.setVariables(group, sectionAt(body, key));
    } else if (key === 'hosts') {
      const section = sectionAt(body, key);
      eachEntry(section, (host) => addHosts(inventory, toText(host), group, hostVariables(section, host)));
    } else if (key === 'children') {
      const section = sectionAt(body, key);
      eachEntry(section, (child) => inventory.addChild(group, readGroup(section, child, context)));
    } else {
      const hint = didYouMean(toText(key), SECTIONS) ?? 'A group has hosts, vars and children.';
      warn(
        `Skipping the unexpected key '${toText(key)}' in the group '${group.name}'. ${hint}`,
        positionOfKey(body, key),
      );
    }
  }
  return group;
}

/** A lone name stands for a mapping with that one entry. */
function sectionAt(body: Dict<Raw>, key: string): Dict<Raw> {
  const written = body.get(key);
  return typeof written === 'string' ? Dict.of<Raw>([written, null]) : mappingAt(body, key, `'${key}'`);
}

/** Programs that write inventories give a host without variables as `""` or `[]`. */
function hostVariables(hosts: Dict<Raw>, host: Value): Dict<Raw> {
  return isTruthy(asWritten(hosts.get(host) ?? null))
    ? mappingAt(hosts, host, `The host '${toText(host)}'`)
    : new Dict();
}

function eachEntry(section: Dict<Raw>, read: (key: Value) => void): void {
  for (const key of section.keys()) {
    try {
      read(key);
    } catch (error) {
      throw placed(error, positionOfKey(section, key));
    }
  }
}

function mappingAt(parent: Dict<Raw>, key: Value, what: string): Dict<Raw> {
  const value = parent.get(key) ?? new Dict<Raw>();
  if (value instanceof Dict) return value;
  throw new ParseError('inventory-syntax', `${what} must be a mapping, or empty.`, {
    position: positionOf(parent, key),
    hint: Array.isArray(value) ? "Write each entry as 'name:', without a dash." : undefined,
  });
}
