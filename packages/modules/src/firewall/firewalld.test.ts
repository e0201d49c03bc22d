import { fakeHost, runModule } from '@tsible/core/testing';
import { expect, test } from 'vitest';
import { firewalld } from './firewalld.js';

test('with a running daemon, only the settings that lack the port are changed', async () => {
  const host = fakeHost({
    'firewall-cmd --state': { stdout: 'running\n' },
    'firewall-cmd --get-default-zone': { stdout: 'public\n' },
    'firewall-cmd --permanent --zone=public --query-port=80/tcp': { stdout: 'yes\n' },
    'firewall-cmd --zone=public --query-port=80/tcp': { rc: 1, stdout: 'no\n' },
    'firewall-cmd --zone=public --add-port=80/tcp': {},
  });
  const params = { port: '80/tcp', state: 'enabled', permanent: true, immediate: true };

  expect(await runModule(firewalld, { host, params })).toMatchObject({ changed: true });
  expect(host.commands.at(-1)).toBe('firewall-cmd --zone=public --add-port=80/tcp');
});
