import { expect, test } from 'vitest';
import { runModule } from '../testing/index.js';
import { defineModule, param } from './index.js';

const echo = defineModule({
  name: 'test.echo',
  checkMode: true,
  unimplemented: ['selevel'],
  obsolete: ['warn'],
  mutuallyExclusive: [['count', 'force']],
  params: {
    name: param.list(param.str(), { required: true, aliases: ['pkg'] }),
    count: param.int(),
    force: param.bool(),
    upgrade: param.choice(['no', 'yes', 'full'], { default: 'no' }),
  },
  run: async ({ params }) => ({ ...params }),
});

test('text, aliases and YAML booleans become the declared types', async () => {
  const result = await runModule(echo, { params: { pkg: 'a,b', count: '3', upgrade: true } });

  expect(result).toEqual({ name: ['a', 'b'], count: 3, force: undefined, upgrade: 'yes' });
});

test.each([
  [{}, 'option-missing', undefined],
  [{ name: 'a', cuont: 1 }, 'option-unknown', "Did you mean 'count'?"],
  [{ name: 'a', upgrade: 'ful' }, 'option-invalid', "Did you mean 'full'?"],
  [{ name: 'a', count: 1.5 }, 'option-invalid', undefined],
  [{ name: 'a', selevel: 's0' }, 'option-unimplemented', expect.stringContaining('bridge')],
  [{ name: 'a', count: 1, force: true }, 'option-conflict', undefined],
])('%j fails as %s', async (params, code, hint) => {
  await expect(runModule(echo, { params })).rejects.toMatchObject({ code, hint });
});

test('a value of the wrong type is not repeated in the message, since it may be a secret', async () => {
  await expect(runModule(echo, { params: { name: 'a', count: 'hunter2' } })).rejects.toThrow(
    /^(?!.*hunter2).*whole number/,
  );
});

test('an option of older Ansible is dropped with a warning', async () => {
  const warnings = [];

  await runModule(echo, { params: { name: 'a', warn: false }, warn: (message) => warnings.push(message) });

  expect(warnings).toEqual([expect.stringContaining("'warn'")]);
});
