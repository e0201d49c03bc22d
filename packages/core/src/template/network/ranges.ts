// IANA's special-purpose address registries.
import { type Network, parseNetwork } from './network.js';

const RANGES = {
  loopback: '127.0.0.0/8 ::1/128',
  linkLocal: '169.254.0.0/16 fe80::/10',
  multicast: '224.0.0.0/4 ff00::/8',
  unreachable: `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
    192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4
    ::/127 ::ffff:0:0/96 64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16 fc00::/7 fe80::/10`,
  reachableWithin:
    '192.0.0.9/32 192.0.0.10/32 2001:1::1/128 2001:1::2/128 2001:3::/32 2001:4:112::/48 2001:20::/28 2001:30::/28',
};

/** Whether the network's own address, whatever its prefix, is of this kind. */
export function isIn(kind: keyof typeof RANGES, network: Network): boolean {
  const host = network.at(network.address, network.bits);
  return RANGES[kind].split(/\s+/).some((range) => parseNetwork(range)?.contains(host));
}

export function isPrivate(network: Network): boolean {
  return isIn('unreachable', network) && !isIn('reachableWithin', network);
}

export function isPublic(network: Network): boolean {
  const isMask = /^(?:1*0*|0*1*)$/.test(network.address.toString(2).padStart(network.bits, '0'));
  return !isPrivate(network) && !isIn('multicast', network) && !isMask;
}
