import { expect, test } from 'vitest';
import { inSandbox } from './sandbox.js';

const mount = (options) => `ansible.posix.mount: {${options}}`;

test('mount with state=absent unmounts what fstab does not list, unless it is not what the task names', async () => {
  const output = await inSandbox(
    {
      other: mount('path: /srv/data, src: /dev/none, state: absent'),
      absent: mount('path: /srv/data, state: absent'),
      slash: mount('path: /srv/listed/, state: absent'),
      stacked: mount('path: /srv/two, state: absent'),
    },
    `for name in data listed two two; do mkdir -p /srv/$name; mount -t tmpfs disk /srv/$name; done
    echo 'disk /srv/listed tmpfs defaults 0 0' > /etc/fstab
    task other; task absent; task absent; task slash; task stacked; cat /etc/fstab; ls /srv; grep -c /srv/ /proc/mounts`,
  );
  expect(output).toBe('other: ok\nabsent: changed\nabsent: ok\nslash: changed\nstacked: FAILED\ntwo\n2\n');
});

test('mount does not pass off the old source as the new one, or empty a tmpfs to remount it', async () => {
  const mounted = (options) => mount(`path: /srv/data, state: mounted, ${options}`);
  const output = await inSandbox(
    {
      source: mounted('src: new-disk, fstype: tmpfs'),
      device: mounted('src: UUID=0000-0000, fstype: ext4'),
      server: mounted('src: "files.test:/data", fstype: nfs'),
      options: mounted('src: old-disk, fstype: tmpfs, opts: nonsense'),
      blank: mounted('src: "", fstype: tmpfs'),
      unnamed: mounted('src: tmpfs, fstype: tmpfs, opts: size=2m'),
      bind: mounted('src: /srv/from, fstype: none, opts: bind'),
    },
    `mkdir /srv/data /srv/from; mount -t tmpfs old-disk /srv/data; touch /srv/data/old /srv/from/new
    echo 'old-disk /srv/data tmpfs defaults 0 0' > /etc/fstab
    for name in source device server options blank; do task $name; done; cat /etc/fstab
    task unnamed; ls /srv/data; task bind; task bind; ls /srv/data`,
  );
  expect(output.split('\n')).toEqual([
    ...['source', 'device', 'server', 'options', 'blank'].map((name) => `${name}: FAILED`),
    ...['old-disk /srv/data tmpfs defaults 0 0', 'unnamed: changed', 'old', 'bind: changed', 'bind: ok', 'new', ''],
  ]);
});

test('a new password keeps a lock, but an account that had none can use its first', async () => {
  const user = (name, options = 'password: $6$a$new') => `user: {name: ${name}, ${options}}`;
  const output = await inSandbox(
    {
      leaver: user('leaver'),
      starter: user('starter'),
      returner: user('returner', 'password: $6$a$new, password_lock: false'),
      open: user('open', 'password: "!"'),
    },
    `useradd -p '!$6$a$old' leaver; useradd starter; useradd -p '!$6$a$old' returner; useradd open; passwd -qd open
    for name in leaver starter returner open leaver; do task $name; getent shadow $name | cut -d: -f2; done`,
  );
  expect(output).toBe(
    'leaver: changed\n!$6$a$new\nstarter: changed\n$6$a$new\nreturner: changed\n$6$a$new\nopen: changed\n!\nleaver: ok\n!$6$a$new\n',
  );
});

test('a user who cannot be made leaves no folders above the home', async () => {
  expect(await inSandbox({ user: 'user: {name: "a:b", home: /srv/deep/er/home}' }, 'task user; ls /srv')).toBe(
    'user: FAILED\n',
  );
});

test("the host's own policy-rc.d decides again after a crash of apt, and the next task puts it back", async () => {
  const output = await inSandbox(
    { apt: 'apt: {autoremove: true, policy_rc_d: 101}' },
    `printf '#!/bin/sh\\nexit 7\\n' > /usr/sbin/policy-rc.d; chmod +x /usr/sbin/policy-rc.d
    printf '#!/bin/sh\\n/usr/sbin/policy-rc.d; echo $? >> /srv/answers; [ -e /srv/calm ] || kill -9 $PPID\\n' > /usr/bin/apt-get
    task apt; /usr/sbin/policy-rc.d; echo $?; touch /srv/calm; task apt; cat /srv/answers /usr/sbin/policy-rc.d*`,
  );
  expect(output).toBe('apt: FAILED\n7\napt: ok\n101\n101\n#!/bin/sh\nexit 7\n');
});
