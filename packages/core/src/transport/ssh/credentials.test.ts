import { expect, test } from 'vitest';
import { Credentials } from './credentials.js';

const BOTH = ['keyboard-interactive', 'password'];

async function credentials(order) {
  const config = {
    user: 'u',
    password: 'wrong',
    identityFiles: [],
    option: () => order,
    enabled: (_, fallback) => fallback,
  };
  const attempts = new Credentials(config, undefined);
  expect(await attempts.next(null)).toMatchObject({ type: 'none' });
  return attempts;
}

test('a password that keyboard-interactive has sent is not sent again', async () => {
  const attempts = await credentials('keyboard-interactive,password');

  (await attempts.next(BOTH)).prompt('', '', '', [{ prompt: 'Password: ', echo: false }], () => {});

  expect(await attempts.next(BOTH)).toBeUndefined();
});

test('a password is still sent if keyboard-interactive asked for none', async () => {
  const attempts = await credentials('keyboard-interactive,password');

  await attempts.next(BOTH);

  expect(await attempts.next(BOTH)).toMatchObject({ type: 'password' });
});

test('a password that was sent plainly is not sent again by keyboard-interactive', async () => {
  const attempts = await credentials('password,keyboard-interactive');

  await attempts.next(BOTH);

  expect(await attempts.next(BOTH)).toBeUndefined();
});
