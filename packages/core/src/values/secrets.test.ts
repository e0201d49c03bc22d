import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Secrets } from './secrets.js';

function secretsOf(...texts) {
  const secrets = new Secrets();
  for (const text of texts) secrets.add(text);
  return secrets;
}

test('text shorter than 8 characters is left, and secrets that overlap are masked as one', () => {
  expect(secretsOf('1234567', 'abcdefgh', 'efghijkl').mask('1234567 abcdefghijkl abcdefgh')).toBe(
    '1234567 ******** ********',
  );
});

test('a secret is known quoted, in an address, by its lines, and at any place in base64', () => {
  const secret = `it's a "long" pass\\word`;
  const secrets = secretsOf(secret, 'first line\n  second line\n');

  expect(secrets.mask(JSON.stringify(secret))).toBe('"********"');
  expect(secrets.mask(`https://u:it%27s%20a%20%22long%22%20pass%5Cword@host`)).toBe('https://u:********@host');
  expect(secrets.mask('+  second line')).toBe('+  ********');
  for (const before of ['', 'a', 'ab'])
    expect(secrets.mask(btoa(`${before}${secret}!`))).toMatch(/^.{0,4}\*{8}.{0,4}$/);
});

test("a secret that lies over several of a command's arguments is masked in each", () => {
  expect(secretsOf('correct horse x').maskWords(['login', '-pcorrect', 'horse', 'x', 'y'])).toEqual([
    'login',
    '-p********',
    '********',
    '********',
    'y',
  ]);
});

test('however text arrives in pieces, no secret in it is shown', () => {
  const word = fc.string({ unit: fc.constantFrom('a', 'b', 'é'), minLength: 8, maxLength: 12 });
  const pieces = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', 'é', ' '), maxLength: 6 }));
  const property = fc.property(word, pieces, fc.nat(12), pieces, (secret, before, cut, after) => {
    const secrets = secretsOf(secret);
    let [shown, held] = ['', ''];
    for (const piece of [...before, secret.slice(0, cut), secret.slice(cut), ...after]) {
      held += piece;
      const length = secrets.settledLength(held);
      [shown, held] = [shown + secrets.mask(held.slice(0, length)), held.slice(length)];
    }
    expect(shown + secrets.mask(held)).toBe(secrets.mask([...before, secret, ...after].join('')));
    expect(shown).not.toContain(secret);
  });

  fc.assert(property, { seed: 1, numRuns: 2000 });
});
