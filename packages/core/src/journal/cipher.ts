import { createCipheriv, createDecipheriv, createHmac, randomBytes, scrypt } from 'node:crypto';

const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** Encrypts a journal's records with AES-256-GCM, with a key that scrypt derives from a password. */
export class JournalCipher {
  private constructor(private readonly key: Buffer) {}

  static from(password: string, salt: string): Promise<JournalCipher> {
    return new Promise((resolve, reject) =>
      scrypt(password, salt, 32, { N: 16384, r: 8, p: 1 }, (error, key) =>
        error ? reject(error) : resolve(new JournalCipher(key)),
      ),
    );
  }

  /** A value that distinguishes a wrong password from a damaged record. */
  get check(): string {
    return createHmac('sha256', this.key).update('tsible-journal').digest('hex').slice(0, 16);
  }

  encrypt(plain: Buffer): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.key, nonce);
    const body = Buffer.concat([cipher.update(plain), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
  }

  decrypt(encrypted: string): Buffer {
    const bytes = Buffer.from(encrypted, 'base64');
    const decipher = createDecipheriv('aes-256-gcm', this.key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]);
  }
}
