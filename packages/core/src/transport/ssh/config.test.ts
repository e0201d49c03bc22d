import { expect, test } from 'vitest';
import { sshConfig } from './config.js';
import { sshArguments } from './keywords.js';
import { LoginPrompts, Operator } from './system/login-prompts.js';

test("with pkcs11_provider the password is the token's PIN: it is given once, and to no server", async () => {
  const settings = { address: 'h', user: 'u', password: '1234', pkcs11Provider: '/lib/token.so', sshArguments: [] };
  const options = { cwd: '/', env: {} };
  const prompts = new LoginPrompts(sshConfig(new Map(), settings, options), new Operator(options));
  const question = { text: "Enter PIN for 'token': " };

  expect(sshArguments(settings)).toContain('PKCS11Provider=/lib/token.so');
  expect([await prompts.answer(question), await prompts.answer(question)]).toEqual(['1234', undefined]);
  await expect(prompts.answer({ text: "u@h's password: " })).rejects.toThrow('Permission denied');
});
