import { expect, test } from 'vitest';
import { Credentials } from './credentials.js';

const BOTH = ['keyboard-interactive', 'password'];

function credentials(order) {
  const config = {
    user: 'u',
    password: 'wrong',
    identityFiles: [],
    option: () => order,
    enabled: (_, fallback) => fallback,
  };
  return new Credentials(config, undefined);
}

test('a password that keyboard-interactive has sent is not sent again', async () => {
  const attempts = credentials('keyboard-interactive,password');

  (await attempts.next(BOTH)).prompt('', '', '', [{ echo: false }], () => {});

  expect(await attempts.next(BOTH)).toMatchObject({ type: 'none' });
});

test('a password is still sent if keyboard-interactive asked for none', async () => {
  const attempts = credentials('keyboard-interactive,password');

  await attempts.next(BOTH);

  expect(await attempts.next(BOTH)).toMatchObject({ type: 'password' });
});

test('a password that was sent plainly is not sent again by keyboard-interactive', async () => {
  const attempts = credentials('password,keyboard-interactive');

  await attempts.next(BOTH);

  expect(await attempts.next(BOTH)).toMatchObject({ type: 'none' });
});
