import { createPrivateKey } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import pLimit from 'p-limit';
import ssh2, { type ParsedKey } from 'ssh2';
import { reasonOf } from '../../errors/index.js';
import type { ConnectionsOptions } from '../settings.js';

export type KeyFile =
  | { readonly state: 'ready'; readonly key: ParsedKey }
  | { readonly state: 'locked'; readonly text: string }
  | { readonly state: 'unusable'; readonly reason: string; readonly unknownFormat?: true }
  | { readonly state: 'absent' };

const PASSPHRASE_ATTEMPTS = 3;

/** The private keys of a run. Each is parsed once, since decrypting one blocks for a third of a second. */
export class Keyring {
  readonly #files = new Map<string, KeyFile>();
  readonly #oneQuestion = pLimit(1);

  constructor(private readonly options: ConnectionsOptions) {}

  /** A missing file is not cached, since a play may create it. */
  read(path: string): KeyFile {
    const file = this.#files.get(path) ?? readKeyFile(path);
    if (file.state !== 'absent') this.#files.set(path, file);
    return file;
  }

  /** Asks for the passphrase once in a run, however many hosts need the key. */
  unlock(path: string): Promise<KeyFile> {
    return this.#oneQuestion(async () => {
      const file = this.read(path);
      if (file.state === 'locked') this.#files.set(path, await this.#ask(path, file.text));
      return this.read(path);
    });
  }

  async #ask(path: string, text: string): Promise<KeyFile> {
    for (let attempt = 0; attempt < PASSPHRASE_ATTEMPTS; attempt++) {
      const passphrase = await this.options.askSecret?.(`Enter passphrase for key '${path}': `);
      if (passphrase === undefined) return { state: 'unusable', reason: 'it needs a passphrase; add it to ssh-agent' };
      if (passphrase === '') break;
      const key = parseKey(text, passphrase);
      if (!(key instanceof Error)) return { state: 'ready', key };
    }
    return { state: 'unusable', reason: 'the passphrase is wrong' };
  }
}

/** The public half of an identity file, by which the agent's copy is recognised. */
export function publicKeyOf(path: string): Buffer | undefined {
  const keys = [`${path}.pub`, path].filter(existsSync).map((file) => parseKey(readFileSync(file, 'utf8')));
  return keys.find((key): key is ParsedKey => !(key instanceof Error))?.getPublicSSH();
}

function readKeyFile(path: string): KeyFile {
  if (!existsSync(path)) return { state: 'absent' };
  try {
    const text = readFileSync(path, 'utf8');
    const key = parseKey(text);
    if (!(key instanceof Error)) {
      return key.isPrivateKey() ? { state: 'ready', key } : { state: 'unusable', reason: 'it is a public key' };
    }
    const locked = /passphrase/.test(key.message) || text.includes('ENCRYPTED');
    return locked ? { state: 'locked', text } : { state: 'unusable', reason: key.message, unknownFormat: true };
  } catch (error) {
    return { state: 'unusable', reason: reasonOf(error) };
  }
}

function parseKey(text: string, passphrase?: string): ParsedKey | Error {
  if (!/BEGIN (ENCRYPTED )?PRIVATE KEY/.test(text)) return ssh2.utils.parseKey(text, passphrase);
  // ssh2 does not read PKCS#8, but reads the older form of the same key.
  try {
    const key = createPrivateKey({ key: text, passphrase: passphrase ?? '' });
    return ssh2.utils.parseKey(key.export({ format: 'pem', type: key.asymmetricKeyType === 'rsa' ? 'pkcs1' : 'sec1' }));
  } catch (error) {
    return new Error(reasonOf(error));
  }
}
