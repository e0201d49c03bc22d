// Interfaces and default routes, from `ifconfig` and `route`. As in Ansible, `ipv4` is a list on these systems.
import type { PlainObject } from '@tsible/core/module';
import type { Collector } from '../collector.js';

type Address = PlainObject & { readonly address: string };

interface Interface {
  readonly details: PlainObject & { readonly device: string };
  readonly ipv4: readonly Address[];
  readonly ipv6: readonly Address[];
}

export const network: Pick<Collector, 'needs' | 'collect'> = {
  needs: () => ({
    probes: {
      ifconfig: { argv: ['ifconfig', '-a'] },
      ipv4Route: { argv: ['route', '-n', 'get', 'default'] },
      ipv6Route: { argv: ['route', '-n', 'get', '-inet6', 'default'] },
    },
  }),
  collect({ probes }) {
    const printed = probes.get('ifconfig');
    if (printed === undefined) return {};
    const interfaces = (printed.match(/^\S+: flags.*(?:\n[ \t].*)*/gm) ?? []).map(parseInterface);
    const outward = (family: 'ipv4' | 'ipv6'): string[] =>
      interfaces
        .flatMap((one) => one[family].map(({ address }) => address))
        .filter((address) => !/^127\.|^::1$|^fe80::1%lo0$/.test(address));
    return {
      ...Object.fromEntries(interfaces.map(({ details, ipv4, ipv6 }) => [details.device, { ...details, ipv4, ipv6 }])),
      interfaces: interfaces.map(({ details }) => details.device).sort(),
      default_ipv4: defaultRoute(probes.get('ipv4Route'), interfaces, 'ipv4'),
      default_ipv6: defaultRoute(probes.get('ipv6Route'), interfaces, 'ipv6'),
      all_ipv4_addresses: outward('ipv4'),
      all_ipv6_addresses: outward('ipv6'),
    };
  },
};

function parseInterface(text: string): Interface {
  const field = (pattern: RegExp): string | undefined => pattern.exec(text)?.[1];
  const flags =
    field(/flags=\w+<(.*?)>/)
      ?.split(',')
      .filter(Boolean) ?? [];
  const macaddress = field(/^\s+(?:ether|lladdr|address:) (\S+)/m);
  const details = {
    device: text.slice(0, text.indexOf(': ')),
    type: flags.includes('LOOPBACK') ? 'loopback' : macaddress ? 'ether' : 'unknown',
    flags,
    macaddress: macaddress ?? 'unknown',
    mtu: field(/ mtu (\d+)/),
    metric: field(/ metric (\d+)/),
    status: field(/^\s+status: (\S+)/m),
  };
  const ipv4 = Array.from(text.matchAll(/^\s+inet (?:alias )?([\d.]+)(.*)/gm), ([, address = '', rest = '']) =>
    describeIpv4(address, rest),
  );
  const ipv6 = Array.from(text.matchAll(/^\s+inet6 ([^\s/]+)(.*)/gm), ([, address = '', rest = '']) => ({
    address,
    prefix: /(?:prefixlen |^\/)(\d+)/.exec(rest)?.[1],
    scope: /scopeid (\S+)/.exec(rest)?.[1],
  }));
  return { details, ipv4, ipv6 };
}

/** NetBSD prints the length of the prefix, and the others a mask in hexadecimal. */
function describeIpv4(address: string, rest: string): Address {
  const length = /^\/(\d+)/.exec(rest)?.[1];
  const mask = length ? 2 ** 32 - 2 ** (32 - Number(length)) : Number(/netmask (\S+)/.exec(rest)?.[1]);
  const number = address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
  const dotted = (value: number): string => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255).join('.');
  const broadcast = /broadcast (\S+)/.exec(rest)?.[1] ?? dotted(number | ~mask);
  return { address, netmask: dotted(mask), network: dotted(number & mask), broadcast };
}

function defaultRoute(
  printed: string | undefined,
  interfaces: readonly Interface[],
  family: 'ipv4' | 'ipv6',
): PlainObject {
  const field = (name: string): string | undefined => new RegExp(`^\\s*${name}: (\\S+)`, 'm').exec(printed ?? '')?.[1];
  const own = interfaces.find(({ details }) => details.device === field('interface'));
  return { gateway: field('gateway'), interface: field('interface'), ...own?.details, ...own?.[family][0] };
}
