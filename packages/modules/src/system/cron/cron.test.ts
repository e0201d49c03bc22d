import { fakeHost, runModule } from '@tsible/core/testing';
import { expect, test } from 'vitest';
import { cron } from './cron.js';

const params = { name: 'a', job: 'b' };

test('a job that is there costs one round trip', async () => {
  const host = fakeHost({ 'crontab -l': { stdout: '#Ansible: a\n* * * * * b\n' } });

  expect(await runModule(cron, { host, params })).toMatchObject({ changed: false, jobs: ['a'] });
  expect(host.roundTrips).toBe(1);
});

test('a table that cannot be read is not replaced', async () => {
  const host = fakeHost({ 'crontab -l': { rc: 1, stderr: 'crontabs/root: Input/output error' } });

  await expect(runModule(cron, { host, params })).rejects.toThrow('Input/output error');
  expect(host.commands).toEqual(['crontab -l']);
});

test('a crontab that was killed is not taken for an empty table', async () => {
  await expect(runModule(cron, { host: fakeHost({ 'crontab -l': { rc: 137 } }), params })).rejects.toThrow('137');
});

test('a line break cannot add a second job', async () => {
  await expect(runModule(cron, { params: { name: 'a', job: 'b\n* * * * * c' } })).rejects.toThrow('line break');
});
