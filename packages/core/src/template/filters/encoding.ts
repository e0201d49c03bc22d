import { createHash, getFips } from 'node:crypto';
import { ValueError } from '../../errors/index.js';
import { toText, type Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { decodeText, encodeText } from '../python/codecs.js';

const BASE64 = { encoding: arg.str('utf-8'), urlsafe: arg.bool(false) };
const ANSIBLE_NAMESPACE = '361E6D51-FAEC-444A-9079-341386DA8E2E';
/** Python's names for digests, and Node's. */
const DIGESTS = new Map([
  ...['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512', 'ripemd160', 'sm3'].map((name) => [name, name] as const),
  ...['sha3_224', 'sha3_256', 'sha3_384', 'sha3_512', 'sha512_224', 'sha512_256'].map(
    (name) => [name, name.replace('_', '-')] as const,
  ),
  ['blake2b', 'blake2b512'],
  ['blake2s', 'blake2s256'],
]);

export const b64encode = defineFilter({
  name: 'ansible.builtin.b64encode',
  input: arg.any(),
  args: BASE64,
  apply(value, { encoding, urlsafe }) {
    const text = bytesOf(value, encoding).toString('base64');
    return urlsafe ? text.replaceAll('+', '-').replaceAll('/', '_') : text;
  },
});

export const b64decode = defineFilter({
  name: 'ansible.builtin.b64decode',
  input: arg.any(),
  args: BASE64,
  apply(value, { encoding, urlsafe }) {
    const text = bytesOf(value)
      .toString('latin1')
      .replace(urlsafe ? /[^\w+/=-]/g : /[^a-zA-Z\d+/=]/g, '');
    const [, digits = '', padding = ''] = /^([^=]*)(=*)/.exec(text) ?? [];
    const spare = digits.length % 4;
    if (spare === 1 || (spare > 0 && spare + padding.length < 4))
      throw new ValueError('bad-base64', 'Incorrect padding');
    return decodeText(Buffer.from(digits, 'base64'), encoding);
  },
});

export const hash = defineFilter({
  name: 'ansible.builtin.hash',
  input: arg.any(),
  args: { hashtype: arg.str('sha1') },
  apply: (value, { hashtype }) => digest(hashtype, bytesOf(value)),
});

export const digests = Object.entries({ md5: 'md5', sha1: 'sha1', checksum: 'sha1' }).map(([name, algorithm]) =>
  defineFilter({
    name: `ansible.builtin.${name}`,
    input: arg.any(),
    apply: (value) => digest(algorithm, bytesOf(value)),
  }),
);

/** A version 5 UUID. */
export const toUuid = defineFilter({
  name: 'ansible.builtin.to_uuid',
  input: arg.any(),
  args: { namespace: arg.str(ANSIBLE_NAMESPACE) },
  apply(value, { namespace }) {
    const hex = namespace.replace(/^urn:uuid:|[{}-]/g, '');
    if (!/^[\da-f]{32}$/i.test(hex)) throw new ValueError('bad-argument', `the namespace '${namespace}' is not a UUID`);
    const sum = digest('sha1', Buffer.concat([Buffer.from(hex, 'hex'), bytesOf(value)]));
    const variant = ((Number.parseInt(sum.charAt(16), 16) & 3) | 8).toString(16);
    return sum.replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, `$1-$2-5$3-${variant}$4-$5`);
  },
});

export const vault = defineFilter({
  name: 'ansible.builtin.vault',
  input: arg.str(),
  args: {
    secret: arg.str(),
    salt: arg.optional(arg.any()),
    vault_id: arg.str('filter_default'),
    wrap_object: arg.bool(false),
  },
  apply(text, { secret, salt, vault_id, wrap_object }, context) {
    if (wrap_object) throw new ValueError('not-implemented', "the option 'wrap_object' is not implemented");
    if (text.startsWith('$ANSIBLE_VAULT')) throw new ValueError('already-encrypted', 'the text is already encrypted');
    const options = { id: vault_id, salt: salt === undefined ? undefined : bytesOf(salt) };
    return context.once('vault', () => context.environment.encrypt(bytesOf(text), secret, options));
  },
});

export const unvault = defineFilter({
  name: 'ansible.builtin.unvault',
  input: arg.str(),
  args: { secret: arg.str(), vault_id: arg.str('filter_default') },
  apply: (text, { secret }, { environment }) =>
    text.startsWith('$ANSIBLE_VAULT') ? decodeText(environment.decrypt(text, secret)) : text,
});

function bytesOf(value: Value, encoding?: string): Buffer {
  return value instanceof Uint8Array ? Buffer.from(value) : encodeText(toText(value), encoding);
}

function digest(name: string, bytes: Buffer): string {
  const algorithm = DIGESTS.get(name.toLowerCase().replace(/^sha-/, 'sha').replace('-', '_'));
  if (algorithm === 'md5' && getFips()) throw new ValueError('unknown-hash', 'MD5 is not available in FIPS mode');
  if (algorithm !== undefined) return createHash(algorithm).update(bytes).digest('hex');
  throw new ValueError('unknown-hash', `unsupported hash type ${name}`, {
    hint: `Use one of ${[...DIGESTS.keys()].join(', ')}.`,
  });
}
