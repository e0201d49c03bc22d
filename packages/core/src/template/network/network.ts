export type IpVersion = 4 | 6;

const BITS = { 4: 32, 6: 128 };
const OCTET = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const IPV4 = new RegExp(`^${OCTET}(?:\\.${OCTET}){3}$`);

/** An address, and the length of the prefix of the network that it is in. */
export class Network {
  constructor(
    readonly version: IpVersion,
    readonly address: bigint,
    readonly prefix: number = BITS[version],
  ) {}

  get bits(): number {
    return BITS[this.version];
  }

  get size(): bigint {
    return 1n << BigInt(this.bits - this.prefix);
  }

  get first(): bigint {
    return this.address - (this.address % this.size);
  }

  get last(): bigint {
    return this.first + this.size - 1n;
  }

  get netmask(): bigint {
    return (1n << BigInt(this.bits)) - this.size;
  }

  /** The addresses that hosts can have. A network of two keeps both, and one of one has none. */
  get usable(): { readonly first: bigint; readonly last: bigint } | undefined {
    const reserved = this.size > 2n ? 1n : 0n;
    return this.size === 1n ? undefined : { first: this.first + reserved, last: this.last - reserved };
  }

  at(address: bigint, prefix = this.prefix): Network {
    return new Network(this.version, address, prefix);
  }

  contains(other: Network): boolean {
    return this.version === other.version && this.first <= other.first && other.last <= this.last;
  }

  /** An address of this network's version, as text. */
  format(address = this.address): string {
    return this.version === 4 ? formatIpv4(address) : formatIpv6(address);
  }

  toString(): string {
    return `${this.format()}/${this.prefix}`;
  }
}

/** `address`, `address/prefix` or `address/mask`. */
export function parseNetwork(text: string): Network | undefined {
  const [host = '', mask, surplus] = text.split('/');
  const network = parseAddress(host);
  if (network === undefined || mask === undefined) return network;
  const prefix = /^\s*\d+\s*$/.test(mask) ? Number(mask) : prefixOfMask(parseAddress(mask), network.version);
  return surplus === undefined && prefix <= network.bits ? network.at(network.address, prefix) : undefined;
}

/** An address given as a number, in the first version that can hold it. */
export function networkOfNumber(number: bigint, prefix: number | undefined, wanted?: IpVersion): Network | undefined {
  const fits = (version: IpVersion): boolean =>
    number >> BigInt(BITS[version]) === 0n && (prefix ?? 0) <= BITS[version];
  const version = ([4, 6] as const).find((candidate) => (wanted ?? candidate) === candidate && fits(candidate));
  return version && new Network(version, number, prefix);
}

export function groupsOf(address: bigint): string[] {
  return address.toString(16).padStart(32, '0').match(/.{4}/g) ?? [];
}

function parseAddress(text: string): Network | undefined {
  if (IPV4.test(text))
    return new Network(
      4,
      text.split('.').reduce((sum, octet) => sum * 256n + BigInt(octet), 0n),
    );
  const hex = text.replace(/(?<=:)[\d.]*\.\d+$/, (tail) => {
    const embedded = parseAddress(tail);
    return embedded ? groupsOf(embedded.address).slice(-2).join(':') : tail;
  });
  const [head = [], tail, surplus] = hex.split('::').map((half) => (half === '' ? [] : half.split(':')));
  const gap = tail === undefined ? 0 : Math.max(1, 8 - head.length - tail.length);
  const groups = [...head, ...Array.from({ length: gap }, () => '0'), ...(tail ?? [])];
  if (surplus || groups.length !== 8 || !groups.every((group) => /^[\da-f]{1,4}$/i.test(group))) return undefined;
  return new Network(6, BigInt(`0x${groups.map((group) => group.padStart(4, '0')).join('')}`));
}

/** The prefix length of a netmask or a host mask. NaN for anything else. */
function prefixOfMask(mask: Network | undefined, version: IpVersion): number {
  const digits = mask?.version === version ? mask.address.toString(2).padStart(mask.bits, '0') : '?';
  return (/^(1*)0*$/.exec(digits) ?? /^(0*)1*$/.exec(digits))?.[1]?.length ?? Number.NaN;
}

function formatIpv4(address: bigint): string {
  return [24n, 16n, 8n, 0n].map((shift) => (address >> shift) & 255n).join('.');
}

/** The first of the longest runs of zero groups is left out, and an embedded IPv4 address keeps its dots. */
function formatIpv6(address: bigint): string {
  if (address >> 32n === 0xffffn) return `::ffff:${formatIpv4(address)}`;
  if (address >> 32n === 0n && address > 0xffffn) return `::${formatIpv4(address)}`;
  const text = groupsOf(address)
    .map((group) => group.replace(/^0{1,3}/, ''))
    .join(':');
  const [longest] = (text.match(/\b0(?::0)+\b/g) ?? []).sort((a, b) => b.length - a.length);
  return longest === undefined ? text : text.replace(new RegExp(`:?\\b${longest}\\b:?`), '::');
}
