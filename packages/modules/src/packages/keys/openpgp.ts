import { createHash } from 'node:crypto';

export interface PublicKey {
  /** Both in upper case. */
  readonly fingerprint: string;
  readonly id: string;
  readonly isPrimary: boolean;
}

const [PRIMARY_KEY, SUBKEY] = [6, 14];
const ARMOUR = /-----BEGIN PGP PUBLIC KEY BLOCK-----(.*?)-----END PGP/gs;

export function isArmoured(data: Buffer): boolean {
  return data.includes('-----BEGIN PGP PUBLIC KEY BLOCK-----');
}

/** The keys in OpenPGP data (RFC 9580), armoured or not. Nothing is verified: the package manager does that. */
export function publicKeysIn(data: Buffer): PublicKey[] {
  const blocks = isArmoured(data)
    ? Array.from(data.toString().matchAll(ARMOUR), ([, block = '']) => unarmour(block))
    : [data];
  return blocks
    .flatMap((block) => [...packetsOf(block)])
    .flatMap(({ tag, body }) =>
      tag === PRIMARY_KEY || tag === SUBKEY ? { ...identify(body), isPrimary: tag === PRIMARY_KEY } : [],
    );
}

/** Normalises a key id or fingerprint. Returns `undefined` if the text is neither. */
export function plainKeyId(text: string): string | undefined {
  const id = text.replace(/\s/g, '').replace(/^0x/i, '').toUpperCase();
  return /^(?:[\dA-F]{8}|[\dA-F]{16,})$/.test(id) ? id : undefined;
}

/** Headers have a colon, and the checksum starts with `=`. */
function unarmour(block: string): Buffer {
  return Buffer.from(block.replace(/^.*:.*$|^\s*=.*$/gm, ''), 'base64');
}

function* packetsOf(data: Buffer): Generator<{ tag: number; body: Buffer }> {
  for (let at = 0; at + 6 <= data.length && data.readUInt8(at) & 0x80; ) {
    const { tag, headerLength, length } = headerOf(data.subarray(at));
    const start = at + headerLength;
    at = start + length;
    if (at <= data.length) yield { tag, body: data.subarray(start, at) };
  }
}

function headerOf(packet: Buffer): { tag: number; headerLength: number; length: number } {
  const [first = 0, second = 0, third = 0] = packet;
  if ((first & 0x40) === 0) {
    const size = Math.min(2 ** (first & 3), 4);
    return { tag: (first >> 2) & 15, headerLength: 1 + size, length: packet.readUIntBE(1, size) };
  }
  const tag = first & 63;
  if (second < 192) return { tag, headerLength: 2, length: second };
  if (second < 224) return { tag, headerLength: 3, length: (second - 192) * 256 + third + 192 };
  return { tag, headerLength: 6, length: packet.readUInt32BE(2) };
}

function identify(body: Buffer): { fingerprint: string; id: string } {
  const isVersion6 = body[0] === 6;
  const length = body.length.toString(16).padStart(isVersion6 ? 8 : 4, '0');
  const hash = createHash(isVersion6 ? 'sha256' : 'sha1').update(`${isVersion6 ? '9b' : '99'}${length}`, 'hex');
  const fingerprint = hash.update(body).digest('hex').toUpperCase();
  return { fingerprint, id: isVersion6 ? fingerprint.slice(0, 16) : fingerprint.slice(-16) };
}
