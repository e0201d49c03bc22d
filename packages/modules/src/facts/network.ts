import { posix } from 'node:path';
import type { PlainObject, Survey } from '@tsible/core/module';
import { type Collector, contentOf, namesUnder, wordsOf } from './collector.js';
import { ETHTOOL_PROBES, ethtoolFacts } from './ethtool.js';
import {
  type Address,
  describeIpv4,
  describeIpv6,
  parseAddresses,
  parseLocalRoutes,
  parseRoute,
  type Route,
} from './ip-output.js';

const NET = '/sys/class/net';
const DEVICE_FILES = [
  ...['address', 'mtu', 'operstate', 'type', 'flags', 'speed', 'bridge/bridge_id', 'bridge/stp_state'],
  ...['slaves', 'mode', 'miimon', 'lacp_rate', 'primary'].map((name) => `bonding/${name}`),
];
const LINK_TYPES: Readonly<Record<string, string>> = {
  1: 'ether',
  32: 'infiniband',
  512: 'ppp',
  772: 'loopback',
  65534: 'tunnel',
};
const PROMISCUOUS = 0x100;

/** The default interface is the one that the kernel would choose for these, as in Ansible. Nothing is sent to them. */
const OUTSIDE = { ipv4: '8.8.8.8', ipv6: '2404:6800:400a:800::1012' };

const QUESTIONS = [
  ['addr', 'show'],
  ['route', 'get', OUTSIDE.ipv4],
  ['route', 'get', OUTSIDE.ipv6],
];

export const network: Collector = {
  name: 'network',
  provides: ['interfaces', 'default_ipv4', 'default_ipv6', 'all_ipv4_addresses', 'all_ipv6_addresses'],
  requires: ['platform', 'distribution'],
  minimal: false,
  needs: () => ({
    read: DEVICE_FILES.map((name) => `${NET}/*/${name}`),
    list: [`${NET}/*/brif/*`],
    links: [`${NET}/*/device`, `${NET}/*/device/driver/module`],
    probes: {
      ...ETHTOOL_PROBES,
      // Busybox's `ip` has no batch mode, so it falls back to one command at a time.
      ip: {
        mustWork: true,
        argv: ['ip', '-o', '-force', '-batch', '-'],
        input: [['route', 'show', 'table', 'all', 'type', 'local'], ...QUESTIONS]
          .map((words) => `${words.join(' ')}\n`)
          .join(''),
        otherwise: [['route', 'show', 'table', 'local'], ...QUESTIONS].map((words) => ['ip', '-o', ...words]),
      },
    },
  }),
  collect: networkFacts,
};

export function networkFacts(survey: Pick<Survey, 'files' | 'paths' | 'links' | 'probes'>): PlainObject {
  const output = survey.probes.get('ip');
  // Without ip the addresses are unknown. As in Ansible, there are then no network facts, and not empty ones.
  if (output === undefined) return {};
  const addresses = parseAddresses(output);
  const devices = new Map(namesUnder(NET, survey.files.keys()).map((name) => [name, deviceFacts(survey, name)]));
  const names = [...new Set([...devices.keys(), ...addresses.map(({ label }) => label)])];
  const ethtool = ethtoolFacts(survey);
  const interfaces = names.map((name) => [
    name.replace(/[-:]/g, '_'),
    { ...devices.get(name), ...ethtool.get(name), ...addressFacts(name, addresses) },
  ]);
  const outward = (family: Address['family']): string[] =>
    addresses.filter((one) => one.family === family && !/^127\.|^::1$/.test(one.address)).map(({ address }) => address);
  const local = parseLocalRoutes(output);
  return {
    ...Object.fromEntries(interfaces),
    interfaces: names.map((name) => name.replaceAll(':', '_')),
    default_ipv4: defaultFacts(parseRoute(output, OUTSIDE.ipv4), addresses, devices),
    default_ipv6: defaultFacts(parseRoute(output, OUTSIDE.ipv6), addresses, devices),
    all_ipv4_addresses: outward('inet'),
    all_ipv6_addresses: outward('inet6'),
    locally_reachable_ips: {
      ipv4: local.filter((range) => !range.includes(':')),
      ipv6: local.filter((range) => range.includes(':')),
    },
  };
}

function deviceFacts(survey: Pick<Survey, 'files' | 'paths' | 'links'>, device: string): PlainObject {
  const folder = `${NET}/${device}`;
  const read = (name: string): string | undefined => contentOf(survey, `${folder}/${name}`);
  const [pciid, module] = ['device', 'device/driver/module'].map((name) => survey.links.get(`${folder}/${name}`));
  const [address, speed, bridgeId, bondMode] = ['address', 'speed', 'bridge/bridge_id', 'bonding/mode'].map(read);
  const firstWord = (name: string): string | undefined => wordsOf(read(`bonding/${name}`))[0];
  return {
    device,
    macaddress: address === '00:00:00:00:00:00' ? undefined : address,
    mtu: Number(read('mtu')),
    active: read('operstate') !== 'down',
    module: module && posix.basename(module),
    type: LINK_TYPES[read('type') ?? ''] ?? 'unknown',
    ...(bridgeId && {
      type: 'bridge',
      interfaces: namesUnder(`${folder}/brif`, survey.paths),
      id: bridgeId,
      stp: read('bridge/stp_state') === '1',
    }),
    ...(bondMode && { type: 'bonding', slaves: wordsOf(read('bonding/slaves')) }),
    ...Object.fromEntries(['mode', 'miimon', 'lacp_rate', 'primary'].map((name) => [name, firstWord(name)])),
    pciid: pciid && posix.basename(pciid),
    speed: speed === undefined ? undefined : Number(speed),
    promisc: (Number(read('flags')) & PROMISCUOUS) !== 0,
  };
}

function addressFacts(label: string, addresses: readonly Address[]): PlainObject {
  const ipv4 = addresses.filter((one) => one.family === 'inet' && one.label === label).map(describeIpv4);
  const ipv6 = addresses.filter((one) => one.family === 'inet6' && one.device === label).map(describeIpv6);
  return {
    ipv4: ipv4[0],
    ipv4_secondaries: ipv4.length > 1 ? ipv4.slice(1) : undefined,
    ipv6: ipv6.length > 0 ? ipv6 : undefined,
  };
}

function defaultFacts(
  route: Route | undefined,
  addresses: readonly Address[],
  devices: ReadonlyMap<string, PlainObject>,
): PlainObject {
  const own = addresses.find(({ address }) => address === route?.address);
  if (own === undefined) return { ...route };
  const { macaddress = '00:00:00:00:00:00', mtu, type } = devices.get(own.device) ?? {};
  const details = own.family === 'inet' ? describeIpv4(own) : describeIpv6(own);
  return { ...route, ...details, macaddress, mtu, type, alias: own.family === 'inet' ? own.label : undefined };
}
