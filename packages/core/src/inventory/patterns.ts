import { TsibleError } from '../errors/index.js';
import { globToRegExp, isIpv6Address, parseAddress } from '../text/index.js';
import { regex } from '../values/index.js';
import type { Inventory, InventoryHost } from './inventory.js';

/** Called for each term of a pattern that matches no host and no group. */
export type OnMismatch = (term: string) => void;

/** The hosts of a pattern: the union of its plain terms, narrowed by each `&term` and `!term`. */
export function matchHosts(
  inventory: Inventory,
  patterns: readonly string[],
  onMismatch?: OnMismatch,
): InventoryHost[] {
  const terms = patterns.flatMap(splitPattern);
  if (terms.length === 0) return [];
  const plain = terms.filter((term) => !/^[&!]/.test(term));
  // A name that a host and a group share means the host here, but the group after `&` or `!` (`inventory/shared-name`).
  const matchPlain = (term: string): InventoryHost | readonly InventoryHost[] =>
    inventory.hosts.get(term) ?? matchTerm(inventory, term, onMismatch);
  let hosts = [...new Set((plain.length > 0 ? plain : ['all']).flatMap(matchPlain))];
  for (const term of terms.filter((candidate) => /^[&!]/.test(candidate))) {
    const named = new Set(matchTerm(inventory, term.slice(1), onMismatch));
    hosts = hosts.filter((host) => named.has(host) === term.startsWith('&'));
  }
  return hosts;
}

/** Commas separate terms. Colons do too where there is no comma, except in an address or a subscript. */
export function splitPattern(pattern: string): string[] {
  const isAddress = isIpv6Address(pattern) || (!/[*?&!~]/.test(pattern) && parseAddress(pattern).port !== undefined);
  const terms =
    pattern.includes(',') || isAddress ? pattern.split(',') : (pattern.match(/(?:[^\s:[\]]|\[[^\]]*\])+/g) ?? []);
  return terms.map((term) => term.trim()).filter((term) => term !== '');
}

function matchTerm(inventory: Inventory, term: string, onMismatch?: OnMismatch): readonly InventoryHost[] {
  const exact = inventory.hosts.get(term);
  if (exact !== undefined && !inventory.groups.has(term)) return [exact];
  const [, name, index, from, to] = /^([^~].*)\[(?:(-?\d+)|(\d+)[:-](\d*))\]$/.exec(term) ?? [];
  if (name === undefined) return matchName(inventory, term, onMismatch);
  const hosts = matchName(inventory, name, onMismatch);
  if (index === undefined) return hosts.slice(Number(from), to === '' ? undefined : Number(to) + 1);
  const host = hosts.at(Number(index));
  if (host === undefined && hosts.length > 0)
    throw new TsibleError('host-pattern', `No hosts matched the subscripted pattern '${term}'.`);
  return host === undefined ? [] : [host];
}

function matchName(inventory: Inventory, name: string, onMismatch?: OnMismatch): readonly InventoryHost[] {
  const group = inventory.groups.get(name);
  if (group !== undefined && !name.includes('.')) return inventory.members(group);
  const matches = matcher(name);
  const groups = [...inventory.groups.values()].filter((candidate) => matches(candidate.name));
  const named = [...inventory.hosts.values()].filter((host) => matches(host.name));
  const hosts = [...new Set([...groups.flatMap((match) => inventory.members(match)), ...named])];
  if (hosts.length > 0 || groups.length > 0) return hosts;
  const localhost = inventory.host(name);
  if (localhost === undefined) onMismatch?.(name);
  return localhost === undefined ? [] : [localhost];
}

function matcher(name: string): (text: string) => boolean {
  if (name.startsWith('~')) {
    const pattern = regex(name.slice(1));
    return (text) => pattern.match(text) !== undefined;
  }
  const glob = globToRegExp(name);
  return (text) => glob.test(text);
}
