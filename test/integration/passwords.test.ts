// strace lists every program that starts, on both sides, with its arguments and its environment.
import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';
import { startNamespaces } from '../support/real-hosts.js';
import { TRANSPORTS, useSshLab } from '../support/ssh-lab.js';

const { lab, asRoot } = useSshLab(startNamespaces);

const STRACE = 'strace -f -qq -v -s 100000 -e trace=execve,execveat -e signal=none';

const HOST = `for user in plain console other; do useradd -m "$user"; done
chpasswd -c SHA512
printf 'Defaults:console requiretty\\nplain,console ALL=(ALL) ALL\\n' >/etc/sudoers.d/marked
echo 'permit plain' >/etc/doas.conf
mkdir -m 777 /srv/out
${STRACE} -o /run/trace /usr/sbin/sshd -D -f /dev/null -p 2200 -h /etc/ssh/lab_host_key -E /run/log </dev/null >/dev/null 2>&1 &
until grep -qs listening /run/log; do sleep 0.02; done`;

const WAYS = {
  sudo: 'ansible_user=plain ansible_become_password=MARKER-login',
  requiretty: 'ansible_user=console ansible_become_password=MARKER-login',
  su: 'ansible_user=plain ansible_become_method=su ansible_become_password=MARKER-become',
  doas: 'ansible_user=plain ansible_become_method=doas ansible_become_password=MARKER-login',
};

const TASKS = `- copy: {content: "{{ vaulted }}\\n", dest: "/srv/out/{{ inventory_hostname }}"}
- lineinfile: {path: "/srv/out/{{ inventory_hostname }}", line: MARKER-hidden}
  no_log: true
- command: {cmd: cat - visible-argument, stdin: "{{ vaulted }} {{ ansible_password }} {{ ansible_become_password }}"}
  ignore_errors: true
- command: {cmd: cat - absent, stdin: MARKER-hidden}
  no_log: true
  ignore_errors: true`;

test('a secret is in no output, no argument list, no environment and no stray file, on either side', async () => {
  await asRoot(HOST, [], { stdin: 'plain:MARKER-login\nconsole:MARKER-login\nother:MARKER-become\n' });
  const hosts = TRANSPORTS.flatMap(([, program], index) =>
    Object.entries(WAYS).map(([way, settings]) => `${way}${index} ansible_ssh_executable=${program} ${settings}`),
  );
  const { runAsync, read } = project({
    hosts: `${hosts.join('\n')}
[all:vars]
ansible_host=${lab.hosts[0].address}
ansible_port=2200
ansible_password=MARKER-login
ansible_ssh_common_args=-F /dev/null -o UserKnownHostsFile=known_hosts -o KexAlgorithms=curve25519-sha256
`,
    known_hosts: `* ${lab.hostKey}\n`,
    'play.yml': play(TASKS, 'all'),
    pw: 'MARKER-vault-password',
    secret: 'MARKER-vaulted',
    'group_vars/all.yml': '',
    'out/.keep': '',
    play: `#!/bin/sh
exec ${STRACE} --seccomp-bpf -A -o trace tsible-playbook play.yml -vvvv --diff -f 8 --become --become-user other --vault-id pw "$@"`,
  });
  await runAsync('tsible-vault encrypt_string --vault-id pw --stdin-name vaulted <secret >group_vars/all.yml');
  const settings = 'TMPDIR=$PWD/out ANSIBLE_LOG_PATH=out/log ANSIBLE_DISPLAY_ARGS_TO_STDOUT=1';

  // The formats differ only in how they show a result, so one of them meets every way in.
  for (const [command, count] of [
    ['./play --stream --junit out/junit', hosts.length],
    ['./play -l su0,doas1 --output json', 2],
    ['./play -l sudo0,su1 --output jsonl', 2],
    ['TERM=xterm script -qec "stty cols 200 rows 50; ./play -l doas0,sudo1 --tui" /dev/null </dev/null', 2],
  ]) {
    const { status, output } = await runAsync(`${settings} ${command}`);
    expect(status, output).toBe(0);
    expect(output).toContain('********');
    expect(output).not.toContain('MARKER');
    const written = await asRoot('cat /srv/out/*; rm /srv/out/*');
    expect(written).toBe('MARKER-vaulted\nMARKER-hidden\n'.repeat(count));
  }

  const [here, there] = [read('trace'), await asRoot('cat /run/trace')];
  expect(here).toContain('/askpass"');
  for (const seen of ['bin/sudo"', 'bin/su"', 'bin/doas"', 'bin/script"', '"visible-argument"'])
    expect(there).toContain(seen);
  expect(`${here}${there}`.match(/.{0,200}MARKER.{0,20}/g)).toBe(null);
  const files = await runAsync('grep -rlF "********" out | sort; grep -r MARKER out');
  expect(files.output).toBe('out/junit\nout/log\n');
  const theirs = 'find /home /tmp /var/tmp /dev/shm -type f \\( -user plain -o -user console -o -user other \\)';
  expect(await asRoot(`set +e; ${theirs} -exec grep -l MARKER {} +; grep -rl MARKER /run /var/log; :`)).toBe('');
});
