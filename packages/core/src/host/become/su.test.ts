import { expect, test } from 'vitest';
import { suLauncher } from './su.js';

test('su waits for a password at the prompts of localized_prompts too', () => {
  const { isPrompt } = suLauncher({ method: 'su', user: 'root', prompts: ['Pass(code|phrase)'] }, '/bin/sh', false);
  expect(['Password: ', 'passcode:', 'Last login: '].map(isPrompt)).toEqual([true, true, false]);
});
