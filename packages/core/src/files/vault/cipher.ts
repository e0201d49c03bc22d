import { createCipheriv, createHmac, pbkdf2, pbkdf2Sync, randomBytes, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { TsibleError } from '../../errors/index.js';
import { encodeLossless } from '../../text/index.js';

const MAGIC = '$ANSIBLE_VAULT';
const LINE_LENGTH = 80;
/** PBKDF2's iterations, key length and digest. A derivation takes some milliseconds. */
const DERIVATION = [10_000, 80, 'sha256'] as const;

/** The parts of a vault, formats 1.1 and 1.2. */
export interface Envelope {
  readonly id: string | undefined;
  readonly salt: Buffer;
  readonly signature: Buffer;
  readonly ciphertext: Buffer;
}

export function isVault(content: Uint8Array | string): boolean {
  const start = typeof content === 'string' ? content : Buffer.from(content.subarray(0, 32)).toString();
  return start.replace(/^\ufeff/, '').startsWith(`${MAGIC};`);
}

export function parseEnvelope(text: string): Envelope {
  const [header = '', ...lines] = text.trim().split(/\s*\n\s*/);
  const [magic, version, cipher, id] = header.split(';').map((field) => field.trim());
  if (magic !== MAGIC) throw damaged(`it does not start with ${MAGIC}`);
  if (version !== '1.1' && version !== '1.2') throw damaged(`format ${version} is not one of 1.1 and 1.2`);
  if (cipher !== 'AES256') throw damaged(`the cipher ${cipher} is not AES256`);
  const [salt, signature, ciphertext] = fromHex(lines.join('')).toString('latin1').split('\n').map(fromHex);
  if (!salt || signature?.length !== 32 || !ciphertext) throw damaged('a part of it is missing');
  return { id, salt, signature, ciphertext };
}

export function deriveKey(password: string, salt: Uint8Array): Buffer {
  return pbkdf2Sync(encodeLossless(password), salt, ...DERIVATION);
}

export function deriveKeyInThread(password: string, salt: Uint8Array): Promise<Buffer> {
  return promisify(pbkdf2)(encodeLossless(password), salt, ...DERIVATION);
}

/** The plain content, or `undefined` if the key is not this vault's. */
export function openEnvelope({ signature, ciphertext }: Envelope, key: Buffer): Buffer | undefined {
  const keys = usesOf(key);
  if (!timingSafeEqual(keys.sign(ciphertext), signature)) return undefined;
  const padded = keys.crypt(ciphertext);
  return padded.subarray(0, padded.length - (padded.at(-1) ?? 0));
}

/** Format 1.2 names the password's id in the header; without one it is 1.1. */
export function encryptVault(
  plain: Uint8Array,
  password: string,
  { id, salt = randomBytes(32) }: { readonly id?: string | undefined; readonly salt?: Uint8Array | undefined } = {},
): string {
  const keys = usesOf(deriveKey(password, salt));
  const padding = 16 - (plain.length % 16);
  const ciphertext = keys.crypt(Buffer.concat([plain, Buffer.alloc(padding, padding)]));
  const parts = [salt, keys.sign(ciphertext), ciphertext].map((part) => Buffer.from(part).toString('hex'));
  const body = Buffer.from(parts.join('\n')).toString('hex');
  const header = !id || id === 'default' ? `${MAGIC};1.1;AES256` : `${MAGIC};1.2;AES256;${id}`;
  return `${header}\n${body.replace(new RegExp(`.{1,${LINE_LENGTH}}`, 'g'), '$&\n')}`;
}

export function decryptVault(text: string, password: string): Buffer {
  const envelope = parseEnvelope(text);
  const plain = openEnvelope(envelope, deriveKey(password, envelope.salt));
  if (plain === undefined) throw new TsibleError('vault-password', 'Decryption failed: the vault password is wrong.');
  return plain;
}

function usesOf(material: Buffer) {
  return {
    // Counter mode is its own inverse.
    crypt: (data: Buffer): Buffer =>
      createCipheriv('aes-256-ctr', material.subarray(0, 32), material.subarray(64)).update(data),
    sign: (data: Buffer): Buffer => createHmac('sha256', material.subarray(32, 64)).update(data).digest(),
  };
}

function fromHex(text: string): Buffer {
  if (text.length % 2 === 1 || /[^\da-f]/i.test(text)) throw damaged('its body is not whole hexadecimal text');
  return Buffer.from(text, 'hex');
}

function damaged(reason: string): TsibleError {
  return new TsibleError('vault-damaged', `The vault data is damaged: ${reason}.`);
}
