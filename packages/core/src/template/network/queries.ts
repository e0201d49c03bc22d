// The queries of the `ipaddr` filter. Where a query does not apply, some return `none` and some `false`.
import { didYouMean, ValueError } from '../../errors/index.js';
import { isInt, toInt, type Value } from '../../values/index.js';
import { groupsOf, type IpVersion, Network, networkOfNumber, parseNetwork } from './network.js';
import { isIn, isPrivate, isPublic } from './ranges.js';

/** A value that has been read as an address or a network. */
export interface Subject {
  readonly network: Network;
  /** The original text, except that a number becomes `address/prefix`. */
  readonly text: string;
  readonly hasPrefix: boolean;
}

type Query = (network: Network, subject: Subject) => Value;

const MAPPED = 0xffffn << 32n;
const isHost = ({ address, first, size }: Network): boolean => size <= 2n || address !== first;
const keptIf =
  (holds: (network: Network) => boolean): Query =>
  (network, { text }) =>
    holds(network) ? text : null;
const address: Query = (network) => (isHost(network) || network.version === 6 ? network.format() : null);
const gateway: Query = (network) =>
  network.size <= 2n || (network.address !== network.first && network.address !== network.last)
    ? String(network)
    : false;
const networkAddress: Query = (network) => network.format(network.first);
const subnet: Query = (network) => String(network.at(network.first));
const hostmask: Query = (network) => network.format(network.size - 1n);
const loopback = keptIf((network) => isIn('loopback', network));

const QUERIES = new Map<string, Query>(
  Object.entries<Query>({
    '': (network, { hasPrefix }) => (hasPrefix ? String(network) : network.format()),
    '6to4': sixToFour,
    address,
    'address/prefix': gateway,
    bool: () => true,
    broadcast: (network) => (network.size > 2n ? network.format(network.last) : null),
    cidr: String,
    first_usable: usable((network, { first }) => network.format(first)),
    gateway,
    gw: gateway,
    host: (network) => (isHost(network) ? String(network) : null),
    'host/prefix': gateway,
    hostmask,
    hostnet: gateway,
    int: (network, { hasPrefix }) => (hasPrefix ? `${network.address}/${network.prefix}` : toInt(network.address)),
    ip: address,
    'ip/prefix': (network) => (network.size > 1n && isHost(network) ? String(network) : null),
    ip_netmask: (network) =>
      network.size > 1n && isHost(network) ? `${network.format()} ${network.format(network.netmask)}` : null,
    ipv4: toIpv4,
    ipv6: (network, { text }) =>
      network.version === 6 ? text : String(new Network(6, MAPPED + network.address, network.prefix + 96)),
    last_usable: usable((network, { last }) => network.format(last)),
    'link-local': keptIf((network) => isIn('linkLocal', network)),
    lo: loopback,
    loopback,
    multicast: keptIf((network) => isIn('multicast', network)),
    net: (network) => (network.size > 1n && network.address === network.first ? String(network) : null),
    netmask: (network) => network.format(network.netmask),
    network: networkAddress,
    'network/prefix': subnet,
    network_id: networkAddress,
    network_netmask: (network) => `${network.format(network.first)} ${network.format(network.netmask)}`,
    network_wildcard: (network) => `${network.format(network.first)} ${network.format(network.size - 1n)}`,
    next_usable: usable((network) => usableAt(network, 1)),
    peer,
    prefix: (network) => network.prefix,
    previous_usable: usable((network) => usableAt(network, -1)),
    private: keptIf(isPrivate),
    public: keptIf(isPublic),
    range_usable: usable((network, { first, last }) => `${network.format(first)}-${network.format(last)}`),
    revdns: reverseName,
    router: gateway,
    size: (network) => toInt(network.size),
    size_usable: ({ usable: range }) => (range === undefined ? 0 : toInt(range.last - range.first + 1n)),
    subnet,
    type: (network) => (network.size > 1n && network.address === network.first ? 'network' : 'address'),
    unicast: keptIf((network) => !isIn('multicast', network)),
    version: (network) => network.version,
    wildcard: hostmask,
    wrap: (network, { hasPrefix, text }) => {
      if (network.version === 4) return text;
      return hasPrefix ? `[${network.format()}]/${network.prefix}` : `[${network.format()}]`;
    },
  }),
);

export function readSubject(value: Value, version?: IpVersion): Subject | undefined {
  if (value === 0 || (typeof value !== 'string' && !isInt(value))) return undefined;
  const text = String(value);
  const [, number, prefix] = /^(\d+)(?:\/(\d+))?$/.exec(text) ?? [];
  const network = number
    ? networkOfNumber(BigInt(number), prefix ? Number(prefix) : undefined, version)
    : parseNetwork(text);
  if (network === undefined || (version ?? network.version) !== network.version) return undefined;
  return { network, text: number ? String(network) : text, hasPrefix: text.includes('/') };
}

/** A query is a name, an index within the network, or another network that must contain this one. */
export function answer(query: string, subject: Subject): Value {
  const { network, text, hasPrefix } = subject;
  const named = QUERIES.get(query);
  if (named !== undefined) return named(network, subject);
  if (/^-?\d+$/.test(query)) {
    if (network.size === 1n) return hasPrefix ? String(network) : network.format();
    const chosen = addressAt(network, BigInt(query));
    return chosen !== undefined && String(network.at(chosen));
  }
  const container = parseNetwork(query);
  if (container !== undefined) return container.contains(network) ? text : null;
  throw new ValueError('bad-argument', `unknown query '${query}'`, { hint: didYouMean(query, QUERIES.keys()) });
}

/** A negative index counts from the end. */
export function addressAt({ first, size }: Network, index: bigint): bigint | undefined {
  return index >= -size && index < size ? first + ((index + size) % size) : undefined;
}

/** The address at an offset from this one, if it is a usable host address. */
export function usableAt(network: Network, steps: number): string | null {
  const [moved, range] = [network.address + BigInt(steps), network.usable];
  return range && moved >= range.first && moved <= range.last ? network.format(moved) : null;
}

function usable(query: (network: Network, range: { first: bigint; last: bigint }) => Value): Query {
  return (network, { hasPrefix, text }) => {
    if (!hasPrefix) throw new ValueError('not-a-network', `'${text}' is not a network`);
    return network.usable === undefined ? null : query(network, network.usable);
  };
}

function peer(network: Network, { text }: Subject): Value {
  const offset = network.address - network.first;
  if (network.size === 2n || (network.size === 4n && offset % 3n !== 0n)) return network.format(network.last - offset);
  throw new ValueError('no-peer', `'${text}' is not a host of a point-to-point network`);
}

function toIpv4(network: Network, { text }: Subject): Value {
  if (network.version === 4) return text;
  const embeds = [0n, 0xffffn].includes(network.address >> 32n) && network.prefix >= 96;
  return embeds && String(new Network(4, network.address & 0xffffffffn, network.prefix - 96));
}

function sixToFour(network: Network, { text }: Subject): Value {
  const isOwnAddress = network.size === 1n || network.address !== network.first;
  if (network.version === 6) return isOwnAddress && network.address >> 112n === 0x2002n && text;
  return isOwnAddress && `2002:${groupsOf(network.address).slice(-2).join(':')}::1/48`;
}

function reverseName(network: Network): string {
  if (network.version === 4) return `${network.format().split('.').reverse().join('.')}.in-addr.arpa.`;
  return `${[...groupsOf(network.address).join('')].reverse().join('.')}.ip6.arpa.`;
}
