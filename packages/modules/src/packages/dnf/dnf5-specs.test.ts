import { fakeHost } from '@tsible/core/testing';
import { expect, test } from 'vitest';
import { withGroupIds, withProviders } from './dnf5-specs.js';

const TABLES = {
  group: 'ID                   Name         Installed\nsample-tools         Sample Tools        no\n',
  environment: 'ID           Name      Installed\nweb-server   Web Host        yes\n',
  repoquery: 'alpha-0:1-1.noarch\n',
};
const cli = { run: async ([command]) => TABLES[command] };

test('groups and environments are named by their ids', async () => {
  const specs = await withGroupIds(cli, ['@Sample Tools', '@^web host', '@sample-tools', '@other', 'beta']);

  expect(specs).toEqual(['@sample-tools', '@web-server', '@sample-tools', '@other', 'beta']);
});

test('only a name that no installed package has is replaced by its providers', async () => {
  const host = fakeHost({
    'rpm --root / -qa -- beta': { stdout: 'beta-1-1.noarch\n' },
    'rpm --root / -qa -- greeter': {},
  });

  expect(await withProviders(host, cli, ['beta', 'greeter'], '/')).toEqual(['beta', 'alpha-0:1-1.noarch']);
});
