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

function vaultOf(...values) {
  const secrets = new Secrets();
  secrets.addValuesOf(values);
  return secrets;
}

test.each([
  ['/var/lib/postgresql 104857600 10.20.30.41', '/var/lib/postgresql 104857600 10.20.30.41'],
  ['user=postgres postgres_x 10485760B 10.20.30.4/24', 'user=******** ********_x ********B ********/24'],
  [
    'mysql -ppostgres a\\npostgres u%3Apostgres \x1b[1mpostgres',
    'mysql -p******** a\\n******** u%3A******** \x1b[1m********',
  ],
  ['xplum-kettle-44712', 'x********2'],
  ['hunter2 hunter22 admin', '******** hunter22 admin'],
  [btoa('/var/lib/postgresql'), btoa('/var/lib/postgresql')],
  [btoa('a:postgres:'), 'YT********o='],
])("of a vault's values, %j is shown as %j", (text, shown) => {
  expect(vaultOf('postgres', 10485760, '10.20.30.4', 'plum-kettle-4471', 'hunter2', 'admin').mask(text)).toBe(shown);
});

test('a password is masked inside a longer word, even if a vault has the same word', () => {
  const secrets = vaultOf('postgres');
  secrets.add('postgres');
  expect(secrets.mask('postgresql')).toBe('********ql');
});

test('no line of a secret can be read back from base64, however it is indented, placed and wrapped', () => {
  const lines = ['first line of a key', 'sécond "line" of it'];
  const secrets = secretsOf(lines.join('\n'));
  const property = fc.property(fc.nat(80), fc.nat(9), fc.constantFrom(60, 64, 76, 1000), (before, indent, width) => {
    const file = `${'#'.repeat(before)}\n${lines.map((line) => `${' '.repeat(indent)}${line}\n`).join('')}end`;
    const encoded = Buffer.from(file)
      .toString('base64')
      .replace(new RegExp(`.{${width}}`, 'g'), '$&\n');

    const pieces = secrets.mask(encoded).replaceAll('\n', '').split('********');

    const readable = pieces.flatMap((piece) => [0, 1, 2, 3].map((skip) => Buffer.from(piece.slice(skip), 'base64')));
    expect(readable.join(' ')).not.toMatch(/fir|line|key|cond|it/);
  });

  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('exactly the places of many secrets are masked, short or long, whatever they share', () => {
  const text = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom('+', '!'), minLength, maxLength, size: 'max' });
  const property = fc.property(fc.array(text(8, 12)), text(0, 60), text(250, 600), (texts, around, long) => {
    const isHidden = (at) =>
      texts.some((one) => [...one].some((_, back) => at >= back && around.startsWith(one, at - back)));
    const shown = [...around].filter((_, at) => !isHidden(at)).join('');

    expect(
      secretsOf(...texts)
        .mask(around)
        .replaceAll('*', ''),
    ).toBe(shown);
    expect(secretsOf(long).mask(`<${long}>`)).toBe('<********>');
  });

  fc.assert(property, { seed: 1, numRuns: 300 });
});
