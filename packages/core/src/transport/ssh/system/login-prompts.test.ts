import { expect, test } from 'vitest';
import { LoginPrompts, Operator } from './login-prompts.js';

const PIN = { text: "Enter PIN for 'token': " };

function logins(answers, { password, ...options } = {}) {
  const operator = new Operator({ askSecret: async () => answers.shift() });
  const config = { hostname: 'web', user: 'me', password, option: (name) => options[name] };
  return () => new LoginPrompts(config, operator);
}

test('a PIN is tried by one login at a time, and reused only once it has worked', async () => {
  const start = logins(['wrong', 'right', 'unasked']);
  const [first, second, third] = [start(), start(), start()];
  const answers = [first, second, third].map((login) => login.answer(PIN));

  expect(await answers[0]).toBe('wrong');
  first.end(false);
  expect(await answers[1]).toBe('right');
  second.end(true);
  expect(await answers[2]).toBe('right');
});

test("a server's question that looks like ssh's own does not get the PIN", async () => {
  const start = logins(['pin'], { password: 'password', pubkeyacceptedalgorithms: 'ssh-ed25519' });
  const first = start();
  await first.answer(PIN);
  first.end(true);

  expect(await start().answer({ text: `(me@web) ${PIN.text}` })).toBe('password');
});

test("under an ssh that does not mark the server's questions, a PIN is not reused where there are any", async () => {
  const start = logins(['pin'], { password: 'password' });
  const first = start();
  await first.answer(PIN);
  first.end(true);

  expect(await start().answer(PIN)).toBe(undefined);
});
