// One playbook of the common modules, on hosts that differ in their shell and their tools.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { startSystemdHosts } from '../support/systemd-hosts.js';

const PLAYBOOK = fileURLToPath(new URL('targets/common.yml', import.meta.url));
/** What `SURVEY` printed after ansible-core 2.20.3 had run the playbook. */
const RECORDED = new URL('targets/recorded.txt', import.meta.url);
const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl';

// The GNU tools stay in /gnu, which is on no PATH, for the test's own look at the host.
const ONLY_BUSYBOX = `mkdir /only /only-sbin /gnu; cp /usr/bin/busybox /usr/bin/bash /only/; /only/busybox --install /only
cp /usr/sbin/sshd /only-sbin/; usermod -s /bin/sh root; mount --bind /usr/bin /gnu
for folder in /usr/sbin /usr/local/bin /usr/local/sbin; do mount --bind /only-sbin $folder; done
mount --bind /only /usr/bin; ! sh -c 'command -v getent'`;

const TARGETS = {
  'dash and GNU tools': '[ "$(readlink /bin/sh)" = dash ]',
  'bash and GNU tools': 'ln -sf bash /bin/sh',
  'busybox alone': ONLY_BUSYBOX,
};

const SURVEY = `PATH=/gnu:$PATH
find . -mindepth 1 -path './.*' -prune -o -printf '%p %M %U:%G %n %l\\0' -type f ! -name '*.got' -exec sha1sum -z {} + | sort -z | tr '\\0' '\\n'`;

let lab: Awaited<ReturnType<typeof startSystemdHosts>>;
beforeAll(async () => {
  lab = await startSystemdHosts(Object.keys(TARGETS).length);
});
afterAll(() => lab?.stop());

test.each(Object.keys(TARGETS))(
  'with %s, the modules leave the files that Ansible does, and then change nothing',
  async (name) => {
    const host = lab.hosts[Object.keys(TARGETS).indexOf(name)];
    await host.sh(`mkdir /srv/home; sed -i s,:/root:,:/srv/home:, /etc/passwd\n${TARGETS[name]}`);
    const variables = { ansible_user: 'root', key: KEY, fetched: project({}).folder };

    const first = await host.play(PLAYBOOK, { ...variables, is_first: true });
    const second = await host.play(PLAYBOOK, { ...variables, is_first: false });

    expect(first.recap, first.output).toMatchObject({ failed: 0 });
    expect(second.recap, second.output).toMatchObject({ changed: 0, failed: 0 });
    expect(await host.sh(SURVEY)).toBe(readFileSync(RECORDED, 'utf8'));
  },
);
