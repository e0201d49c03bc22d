import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decryptVault, encryptVault, Keyring } from '../index.js';

test('any bytes come back as they went in', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 70 }), fc.string({ minLength: 1, unit: 'grapheme' }), (plain, password) => {
      expect(decryptVault(encryptVault(plain, password), password)).toEqual(Buffer.from(plain));
    }),
    { seed: 1, numRuns: 25 },
  );
});

test('a vault that was saved with CRLF, or indented, still opens', () => {
  const sealed = encryptVault(Buffer.from('text'), 'pw').replaceAll('\n', '\r\n    ');

  expect(decryptVault(sealed, 'pw').toString()).toBe('text');
});

test('a changed digit is refused rather than decrypted into other text', () => {
  const sealed = encryptVault(Buffer.from('text'), 'pw');
  const changed = sealed.replace(/..\n$/, (end) => (end.startsWith('30') ? '31\n' : '30\n'));

  expect(() => decryptVault(changed, 'pw')).toThrow(/Decryption failed/);
});

test('a cut vault is called damaged, not wrongly keyed', () => {
  expect(() => decryptVault(encryptVault(Buffer.from('text'), 'pw').slice(0, 100), 'pw')).toThrow(/damaged/);
});

test('a wrong password names the id that the vault wants', () => {
  const sealed = encryptVault(Buffer.from('text'), 'pw', { id: 'prod' });
  const keyring = new Keyring([{ id: 'dev', password: 'other' }]);

  expect(() => keyring.open(sealed, "'f'")).toThrow(
    expect.objectContaining({ hint: expect.stringContaining("'prod'") }),
  );
});
