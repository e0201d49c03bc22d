// Other notations of IP and hardware addresses.
import { ValueError } from '../../errors/index.js';
import { toInt, type Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { networkFilter } from '../network/names.js';
import { groupsOf, type IpVersion, type Network, parseNetwork } from '../network/network.js';
import { readSubject } from '../network/queries.js';

const grouped = (hex: string, size: number, separator: string): string =>
  hex.match(new RegExp(`.{${size}}`, 'g'))?.join(separator) ?? '';
const windows = (hex: string): string => grouped(hex, 2, '-').toUpperCase();
const postgres = (hex: string): string => grouped(hex, 6, ':');
const shortened = (text: string): string => text.replace(/\b0+(?=[\da-f])/g, '');

const HARDWARE_ADDRESS =
  /^(?:[\da-f]{1,2}([-:])(?:[\da-f]{1,2}\1){4}[\da-f]{1,2}|[\da-f]{1,4}([-:.])[\da-f]{1,4}\2[\da-f]{1,4}|[\da-f]{5,6}[-:][\da-f]{5,6}|[\da-f]{12})$/i;

const HARDWARE_FORMS = new Map<string, (hex: string, given: string) => Value>(
  Object.entries({
    '': (_: string, given: string) => given,
    bare: (hex: string) => hex.toUpperCase(),
    bool: () => true,
    cisco: (hex: string) => grouped(hex, 4, '.'),
    eui48: windows,
    int: (hex: string) => toInt(BigInt(`0x${hex}`)),
    linux: (hex: string) => grouped(hex, 2, ':'),
    pgsql: postgres,
    postgresql: postgres,
    psql: postgres,
    unix: (hex: string) => shortened(grouped(hex, 2, ':')),
    win: windows,
  }),
);

export const hardwareFilters = ['hwaddr', 'macaddr'].map((name) =>
  defineFilter({
    ...networkFilter(name),
    input: arg.text(),
    args: { query: arg.choice([...HARDWARE_FORMS.keys()], '') },
    apply(text, { query }) {
      const hex = hardwareDigits(text);
      if (hex !== undefined) return HARDWARE_FORMS.get(query)?.(hex, text) ?? null;
      if (query === '' || query === 'bool') return null;
      throw new ValueError('not-an-address', `'${text}' is not a hardware address`);
    },
  }),
);

export const slaac = defineFilter({
  ...networkFilter('slaac'),
  input: arg.any(),
  args: { query: arg.text('') },
  apply(value, { query }) {
    const [network, hex] = [readSubject(value)?.network, hardwareDigits(query)];
    if (network?.version !== 6 || hex === undefined) return false;
    return network.format(network.first + (BigInt(`0x${hex.slice(0, 6)}fffe${hex.slice(6)}`) ^ (2n << 56n)));
  },
});

export const ip4Hex = defineFilter({
  ...networkFilter('ip4_hex'),
  input: arg.text(),
  args: { delimiter: arg.str('') },
  apply: (text, { delimiter }) => grouped(requireAddress(text, 4).address.toString(16).padStart(8, '0'), 2, delimiter),
});

export const ipv6form = defineFilter({
  name: 'ansible.utils.ipv6form',
  input: arg.text(),
  args: { format: arg.choice(['compress', 'expand', 'x509']) },
  apply(text, { format }) {
    const network = requireAddress(text, 6);
    const full = groupsOf(network.address).join(':');
    if (format !== 'expand') return format === 'compress' ? network.format() : shortened(full);
    const [, mapped] = /^::ffff:(.*\..*)/.exec(network.format()) ?? [];
    return mapped === undefined ? full : full.slice(0, -9) + mapped;
  },
});

export const ipcut = defineFilter({
  name: 'ansible.utils.ipcut',
  input: arg.text(),
  args: { amount: arg.int() },
  apply(text, { amount }) {
    const { address, bits, version } = requireAddress(text);
    const binary = address.toString(2).padStart(bits, '0');
    const groups =
      (amount < 0 ? binary.slice(amount) : binary.slice(0, amount)).match(version === 4 ? /.{1,8}/g : /.{1,16}/g) ?? [];
    return groups
      .map((group) => Number.parseInt(group, 2).toString(version === 4 ? 10 : 16))
      .join(version === 4 ? '.' : ':');
  },
});

/** The twelve digits of a hardware address, in any of its usual groupings or as a number. */
function hardwareDigits(text: string): string | undefined {
  if (/^\d{1,10}$/.test(text)) return BigInt(text).toString(16).padStart(12, '0');
  const groups = text.toLowerCase().split(/[-:.]/);
  const hex = groups.map((group) => group.padStart(groups.length > 1 ? 12 / groups.length : 0, '0')).join('');
  return HARDWARE_ADDRESS.test(text) ? hex : undefined;
}

function requireAddress(text: string, version?: IpVersion): Network {
  const network = text.includes('/') ? undefined : parseNetwork(text);
  if (network === undefined || network.version !== (version ?? network.version))
    throw new ValueError(
      'not-an-address',
      `'${text}' is not an IP${version ? `v${version}` : ''} address without a prefix`,
    );
  return network;
}
