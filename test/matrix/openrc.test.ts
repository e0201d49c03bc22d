// Debian's build of OpenRC, unpacked on a lab host that has no other service manager running.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { embedded } from '../support/library.js';
import { startNamespaces } from '../support/real-hosts.js';
import { useSshLab } from '../support/ssh-lab.js';

const { lab } = useSshLab(startNamespaces);

const SCRIPT = `#!/sbin/openrc-run
command=/usr/bin/tail
command_args='-f /dev/null'
command_background=true
pidfile=/run/demo.pid
# On Debian, OpenRC does not watch the process itself.
status() { service_started || return 3; kill -0 $(cat $pidfile) || return 32; }
`;

test('service starts, enables, revives and stops a service, and then changes nothing', async () => {
  const { folder, start } = embedded({ demo: SCRIPT });
  const unpack =
    'apt-get download -qq openrc libeinfo1 librc1; for deb in *.deb; do dpkg-deb -x $deb root; done; tar -C root -cf openrc.tar .';
  execFileSync('sh', ['-ec', unpack], { cwd: folder, stdio: 'pipe' });
  const prepare = [
    { unarchive: { src: 'openrc.tar', dest: '/', extra_opts: ['--keep-directory-symlink'] } },
    {
      shell:
        'rm /etc/init.d/*; mkdir -p /run/openrc /etc/runlevels/default /etc/runlevels/boot; touch /run/openrc/softlevel && rc-update -u',
    },
    { copy: { src: 'demo', dest: '/etc/init.d/demo', mode: '0755' } },
  ];
  const demo = (options) => ({ service: { name: 'demo', ...options } });
  const steps = [
    [demo({ state: 'started', enabled: true }), 'changed'],
    [demo({ state: 'started', enabled: true }), 'ok'],
    [demo({ enabled: true, runlevel: 'boot' }), 'changed'],
    [{ shell: 'test -L /etc/runlevels/boot/demo && kill -9 $(cat /run/demo.pid) && sleep 0.2' }, 'changed'],
    [demo({ state: 'started' }), 'changed'],
    [{ shell: 'kill -0 $(cat /run/demo.pid)' }, 'changed'],
    [demo({ state: 'restarted' }), 'changed'],
    [demo({ state: 'stopped', enabled: false }), 'changed'],
    [demo({ state: 'stopped', enabled: false }), 'ok'],
    [{ service: { name: 'none', state: 'started' } }, 'failed'],
  ];

  const tasks = [...prepare, ...steps.map(([task]) => task)];
  const playbook = [{ hosts: 'all', become: true, gather_facts: false, tasks }];
  const { hosts } = await start({ playbook, inventory: lab.inventory, settings: { bridge: 'off' } }).result;

  const results = hosts.h1.tasks;
  expect(
    results.slice(prepare.length).map(({ status }) => status),
    results.at(-1).result.msg,
  ).toEqual(steps.map(([, status]) => status));
});
