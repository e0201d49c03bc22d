// The hashes of crypt(3), with the defaults that Ansible takes from passlib.
import { createHash } from 'node:crypto';
import { ValueError } from '../errors/index.js';
import type { CallContext } from './call.js';
import { randomFor } from './python/random.js';
import { crypt } from './slow-hashes.js';

export interface HashOptions {
  readonly salt?: string | undefined;
  readonly rounds?: number | undefined;
  /** The variant of bcrypt. */
  readonly ident?: string | undefined;
}

interface Scheme {
  readonly saltSize: number;
  hash(password: string, salt: string, options: HashOptions, context: CallContext): string;
}

const ALPHABET = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

const MD5: Scheme = { saltSize: 8, hash: md5Crypt };
const BCRYPT: Scheme = { saltSize: 22, hash: bcrypt };
const [SHA256, SHA512] = [shaScheme(5, 535_000), shaScheme(6, 656_000)];
const SCHEMES = new Map(
  Object.entries({
    md5: MD5,
    md5_crypt: MD5,
    blowfish: BCRYPT,
    bcrypt: BCRYPT,
    sha256: SHA256,
    sha256_crypt: SHA256,
    sha512: SHA512,
    sha512_crypt: SHA512,
  }),
);

export function hashPassword(password: string, type: string, options: HashOptions, context: CallContext): string {
  const { saltSize, hash } = schemeFor(type);
  const salt = options.salt || makeSalt(type, context);
  if (salt.length > saltSize || [...salt].some((character) => !ALPHABET.includes(character))) {
    throw new ValueError('bad-salt', `the salt must be at most ${saltSize} letters, digits, dots and slashes`);
  }
  if (password.includes('\0')) throw new ValueError('bad-password', 'a password cannot contain a NUL character');
  return hash(password, salt, options, context);
}

export function makeSalt(type: string, context: CallContext, size = schemeFor(type).saltSize): string {
  const random = randomFor(undefined, context);
  return Array.from({ length: size }, () => random.choice([...ALPHABET])).join('');
}

function schemeFor(type: string): Scheme {
  const scheme = SCHEMES.get(type);
  if (scheme !== undefined) return scheme;
  throw new ValueError('unknown-hash', `the hash type '${type}' is not supported`, {
    hint: 'Use sha512, sha256, bcrypt or md5.',
  });
}

function checkRounds(rounds: number, least: number, most: number): number {
  if (rounds >= least && rounds <= most) return rounds;
  throw new ValueError('bad-argument', `'rounds' must be from ${least} to ${most}`);
}

function shaScheme(id: number, standardRounds: number): Scheme {
  return {
    saltSize: 16,
    hash(password, salt, options, context) {
      const rounds = checkRounds(options.rounds || standardRounds, 1000, 999_999_999);
      return crypt(password, `$${id}$${rounds === 5000 ? '' : `rounds=${rounds}$`}${salt}`, context);
    },
  };
}

function bcrypt(password: string, salt: string, { rounds, ident }: HashOptions, context: CallContext): string {
  if (salt.length !== BCRYPT.saltSize) throw new ValueError('bad-salt', 'the salt of bcrypt must have 22 characters');
  if (ident && !/^2[aby]?$/.test(ident)) throw new ValueError('bad-argument', "'ident' must be 2, 2a, 2y or 2b");
  const cost = String(checkRounds(rounds || 12, 4, 31)).padStart(2, '0');
  return crypt(password, `$${ident || '2b'}$${cost}$${salt}`, context);
}

function md5Crypt(password: string, salt: string): string {
  const md5 = (...parts: (Buffer | string)[]): Buffer =>
    createHash('md5')
      .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
      .digest();
  const key = Buffer.from(password);
  const lengthBits = [...key.length.toString(2).replace(/^0/, '')]
    .reverse()
    .map((bit) => (bit === '1' ? '\0' : key.subarray(0, 1)));
  let sum = md5(key, '$1$', salt, Buffer.alloc(key.length, md5(key, salt, key)), ...lengthBits);
  for (let round = 0; round < 1000; round++) {
    sum = md5(round % 2 ? key : sum, round % 3 ? salt : '', round % 7 ? key : '', round % 2 ? sum : key);
  }
  const order = [11, 4, 10, 5, 3, 9, 15, 2, 8, 14, 1, 7, 13, 0, 6, 12];
  const number = order.reduce((total, index) => (total << 8n) | BigInt(sum.readUInt8(index)), 0n);
  return `$1$${salt}$${Array.from({ length: 22 }, (_, place) => ALPHABET[Number((number >> BigInt(6 * place)) & 63n)]).join('')}`;
}
