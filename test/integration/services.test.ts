import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { play, project } from '../support/project.js';
import { startSystemdHosts } from '../support/systemd-hosts.js';

const fixture = (name) => fileURLToPath(new URL(`services/${name}`, import.meta.url));
let lab: Awaited<ReturnType<typeof startSystemdHosts>>;

beforeAll(async () => {
  lab = await startSystemdHosts(1);
});

afterAll(() => lab?.stop());

test('against real systemd, the service modules give the results that Ansible gave', async () => {
  const { folder, read } = project({});

  const { status, output } = await lab.hosts[0].play(fixture('play.yml'), { report: join(folder, 'report') });

  expect(status, output).toBe(0);
  expect(read('report')).toBe(readFileSync(fixture('recorded.txt'), 'utf8'));
});

test("the real sysctl sets a value of the host's own network, and one that it refuses is not kept", async () => {
  const [host] = lab.hosts;
  const tasks =
    '- sysctl: {name: net.ipv4.ip_default_ttl, value: "{{ ttl }}", sysctl_set: true, sysctl_file: /etc/ttl.conf}';
  const playbook = join(project({ 'play.yml': play(tasks, 'all') }).folder, 'play.yml');
  const set = (ttl, ...flags) => host.play(playbook, { ttl }, '--become', ...flags);

  const checked = await set(77, '--check', '--diff');
  expect(checked.output).toContain('+net.ipv4.ip_default_ttl=77');
  expect((await set(77)).recap).toMatchObject({ changed: 1, failed: 0 });
  expect((await set(77)).recap).toMatchObject({ changed: 0, failed: 0 });
  expect((await set(999)).output).toContain('Invalid argument');
  expect(await host.sh('cat /etc/ttl.conf /proc/sys/net/ipv4/ip_default_ttl')).toBe('net.ipv4.ip_default_ttl=77\n77\n');
});
