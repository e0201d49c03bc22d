// Arithmetic on addresses and networks.
import { ValueError } from '../../errors/index.js';
import { Dict, toInt, toText, type Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { networkFilter } from '../network/names.js';
import { type Network, networkOfNumber, parseNetwork } from '../network/network.js';
import { addressAt, readSubject, usableAt } from '../network/queries.js';
import { iterate, range } from '../python/sequences.js';

export const ipmath = defineFilter({
  ...networkFilter('ipmath'),
  input: arg.any(),
  args: { amount: arg.numeral() },
  apply(value, { amount }) {
    const { address, version } = requireNetwork(value);
    const moved = networkOfNumber(address + BigInt(amount), undefined, version);
    if (moved === undefined) throw new ValueError('out-of-range', 'the result is outside the range of addresses');
    return moved.format();
  },
});

export const nthhost = defineFilter({
  ...networkFilter('nthhost'),
  input: arg.any(),
  args: { query: arg.numeral() },
  apply(value, { query }) {
    const network = readSubject(value)?.network;
    const address = network && addressAt(network, BigInt(query));
    if (network && address === undefined && query < 0)
      throw new ValueError('out-of-range', `${network} has no address ${query}`);
    return network !== undefined && address !== undefined && network.format(address);
  },
});

export const nthUsable = Object.entries({ next: 1, previous: -1 }).map(([name, direction]) =>
  defineFilter({
    ...networkFilter(`${name}_nth_usable`),
    input: arg.any(),
    args: { offset: arg.numeral() },
    apply(value, { offset }) {
      const network = readSubject(value)?.network;
      return network !== undefined && usableAt(network, direction * offset);
    },
  }),
);

export const ipsubnet = defineFilter({
  ...networkFilter('ipsubnet'),
  input: arg.any(),
  args: { query: arg.text(''), index: arg.optional(arg.numeral()) },
  apply(value, { query, index }) {
    const network = readSubject(value)?.network;
    if (network === undefined) return false;
    if (query === '') return String(network.at(network.first));
    if (!/^\d+$/.test(query)) return placeWithin(requireNetwork(query), network);
    if (Number(query) > network.bits) return false;
    return network.size === 1n ? supernet(network, Number(query), index) : subnet(network, Number(query), index);
  },
});

/** Without an index, returns the number of subnets. */
function subnet(network: Network, prefix: number, index: number | undefined): Value {
  const { size } = network.at(network.first, prefix);
  if (index === undefined && prefix < network.prefix)
    throw new ValueError('bad-argument', `a /${prefix} does not fit in ${network}`);
  if (index === undefined) return String(network.size / size);
  const first = addressAt(network, BigInt(index) * size);
  return first !== undefined && String(network.at(first, prefix));
}

/** The networks around an address, from this prefix on, are numbered from the widest. */
function supernet(host: Network, widest: number, index = 0): Value {
  const prefix = range(widest, host.bits).at(index);
  if (prefix === undefined)
    throw new ValueError('out-of-range', `${host.format()} has no network ${index} from /${widest}`);
  return String(host.at(host.at(host.address, prefix).first, prefix));
}

function placeWithin(outer: Network, inner: Network): string {
  if (!outer.contains(inner)) throw new ValueError('bad-argument', `${inner} is not in the subnet ${outer}`);
  return String((inner.first - outer.first) / inner.size + 1n);
}

export const containment = ['network', 'usable'].map((extent) =>
  defineFilter({
    ...networkFilter(`network_in_${extent}`),
    input: arg.any(),
    args: { test: arg.any() },
    apply(value, { test }) {
      const [outer, inner] = [readSubject(value)?.network, readSubject(test)?.network];
      if (outer === undefined || inner === undefined || !outer.contains(inner)) return false;
      const { first, last } = (extent === 'usable' && outer.usable) || outer;
      return first <= inner.first && inner.last <= last;
    },
  }),
);

export const reduceOnNetwork = defineFilter({
  ...networkFilter('reduce_on_network'),
  input: arg.list(),
  args: { network: arg.any() },
  apply(items, { network }) {
    const outer = readSubject(network)?.network;
    return items.filter((item) => {
      const inner = readSubject(item)?.network;
      return inner !== undefined && outer?.contains(inner);
    });
  },
});

export const usableRange = defineFilter({
  ...networkFilter('usable_range'),
  input: arg.any(),
  apply(value) {
    const network = requireNetwork(value);
    const addresses = range(0, Number(network.size)).map((offset) => network.format(network.first + BigInt(offset)));
    return Dict.from({ usable_ips: addresses, number_of_ips: toInt(network.size) });
  },
});

export const cidrMerge = defineFilter({
  ...networkFilter('cidr_merge'),
  input: arg.any(),
  args: { action: arg.choice(['merge', 'span'], 'merge') },
  apply(value, { action }) {
    const networks = (typeof value === 'string' ? value.split(',') : iterate(value)).map(requireNetwork);
    if (action === 'merge') return merged(networks).map(String);
    return networks.length === 0 ? null : String(networks.reduce(spanning));
  },
});

function spanning(a: Network, b: Network): Network {
  if (a.version !== b.version) throw new ValueError('bad-argument', 'IPv4 and IPv6 addresses have no common network');
  let span = a.at(a.first);
  while (!span.contains(b)) span = span.at(span.at(span.first, span.prefix - 1).first, span.prefix - 1);
  return span;
}

/** The fewest networks that hold exactly the same addresses. */
function merged(networks: readonly Network[]): Network[] {
  const result: Network[] = [];
  for (const network of networks.toSorted(
    (a, b) => a.version - b.version || Number(a.first - b.first) || a.prefix - b.prefix,
  )) {
    // A network that is merged with none keeps its host bits.
    let next = network;
    const outer = result.at(-1);
    if (outer?.contains(network)) next = (result.pop() ?? outer).at(outer.first);
    for (let last = result.at(-1); last && areHalves(last, next); last = result.at(-1))
      next = spanning(result.pop() ?? last, next);
    result.push(next);
  }
  return result;
}

function areHalves(a: Network, b: Network): boolean {
  return a.version === b.version && a.prefix === b.prefix && (a.first ^ b.first) === a.size;
}

function requireNetwork(value: Value): Network {
  const network = parseNetwork(toText(value));
  if (network === undefined)
    throw new ValueError('not-an-address', `'${toText(value)}' is not an IP address or network`);
  return network;
}
