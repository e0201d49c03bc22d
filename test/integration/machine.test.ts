import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { play, project } from '../support/project.js';
import { startSystemdHosts } from '../support/systemd-hosts.js';

let lab: Awaited<ReturnType<typeof startSystemdHosts>>;

beforeAll(async () => {
  lab = await startSystemdHosts(1);
});

afterAll(() => lab?.stop());

function run(tasks, files = {}) {
  const { folder } = project({ 'play.yml': play(tasks, 'all'), ...files });
  return lab.hosts[0].play(join(folder, 'play.yml'), {}, '--become');
}

test('synchronize pushes over ssh and through sudo, and then finds nothing to do', async () => {
  const task =
    '- synchronize: {src: tree/, dest: /root/synced, use_ssh_args: true, verify_host: true, times: false, checksum: true}';
  const files = { "tree/it's é": 'text' };

  const first = await run(task, files);

  expect(first.recap, first.output).toMatchObject({ changed: 1, failed: 0 });
  expect(await lab.hosts[0].sh('cat /root/synced/*')).toBe('text');
  expect((await run(task, files)).recap).toMatchObject({ changed: 0, failed: 0 });
});

test('reboot survives a stand-in shutdown that cuts the connection, and fails if the boot stays the same', async () => {
  const [host] = lab.hosts;
  await host.sh(`mkdir /srv/bin; echo old > /srv/boot
cat > /srv/bin/shutdown <<'END'
#!/bin/sh
echo "$*" > /srv/boot
pid=$$
while [ "$(cat /proc/$pid/comm)" != sshd ]; do pid=$(awk '/^PPid/ { print $2 }' /proc/$pid/status); done
kill $pid
END
chmod +x /srv/bin/shutdown`);
  const options = 'search_paths: [/srv/bin], boot_time_command: cat /srv/boot';

  const rebooted = await run(`- reboot: {${options}, msg: now}\n- wait_for_connection:\n- ping:`);
  const bySystemSsh = await run(`- reboot: {${options}, msg: again}\n  vars: {ansible_ssh_executable: /usr/bin/ssh}`);
  const stuck = await run(`- reboot: {${options}, msg: again, reboot_timeout: 1}`);

  expect(rebooted.recap, rebooted.output).toMatchObject({ ok: 3, changed: 1 });
  expect(bySystemSsh.recap, bySystemSsh.output).toMatchObject({ ok: 1, changed: 1 });
  expect(await host.sh('cat /srv/boot')).toBe('-r 0 again\n');
  expect(stuck.output).toContain('boot time has not changed');
});

test("the real iptables keeps one copy of a rule, in the host's own network", async () => {
  const [host] = lab.hosts;
  await host.sh('update-alternatives --quiet --set iptables /usr/sbin/iptables-legacy');
  const task = '- iptables: {chain: MINE, chain_management: true, source: 192.0.2.1, jump: DROP, wait: "5"}';

  const { recap, output } = await run(`${task}\n${task}`);

  expect(recap, output).toMatchObject({ ok: 2, changed: 1 });
  expect(await host.sh('iptables -S MINE')).toBe('-N MINE\n-A MINE -s 192.0.2.1/32 -j DROP\n');
});

test("archive packs awkward names with busybox's tar and with GNU's", async () => {
  const [host] = lab.hosts;
  await host.sh(`mkdir /srv/busybox /srv/plain /srv/slashed; busybox --install -s /srv/busybox
touch /srv/plain/{-dash,$'new\\nline'} '/srv/slashed/back\\t'`);
  const tasks = `- archive: {path: /srv/plain/, dest: /srv/plain.tgz}
  environment: {PATH: /srv/busybox}
  loop: [first, second]
- archive: {path: /srv/slashed/, dest: /srv/slashed.tgz}`;

  const { output } = await run(tasks);

  expect(output).toMatch(/changed: .*item=first.*\nok: .*item=second/);
  expect(await host.sh('tar -tf /srv/plain.tgz; tar -tf /srv/slashed.tgz')).toBe('-dash\nnew\\nline\nback\\\\t\n');
});
