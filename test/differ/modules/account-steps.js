// Steps for users, groups, their keys and their cron jobs, and the accounts that they start from.
import fc from 'fast-check';
import { flag, HOME, linesOf, oneOf, options, someOf, step, weighted } from './values.js';

const HASHES = ['$6$salt$first', '$6$salt$second'];
const KEYS = [
  'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl',
  'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAfuCHKVTjquxvt6CM6tdG4SLp1Btn/nOeHHE5UOzRdf',
  'ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAyNTYAAABBBEmKSENjQEezOmxkZMy7opKgwFB9nkt5YRrYMjNuG5N87uRgg6CLrbo5wAdT/y6v0mKV0U2w0WZ2YB/++Tpockg=',
];
const KEY_LINES = [...KEYS, `${KEYS[0]} ann@desk`, `no-pty,from="a,b" ${KEYS[1]} two words`];
const HOST_LINES = [
  ...KEYS.map((key) => `one.test ${key}`),
  `two.test ${KEYS[0]}`,
  `one.test,two.test ${KEYS[1]}`,
  `@cert-authority *.test ${KEYS[1]}`,
];
const JOBS = [
  '#Ansible: first\n* * * * * true',
  '#Ansible: second\n@daily date',
  '0 1 * * * mine',
  'PATH=/bin',
  '# note',
  '',
];

const sometimes = (...commands) => weighted([1, oneOf(...commands)], [1, fc.constant([])]);
const usually = (...commands) => weighted([5, oneOf(...commands)], [1, fc.constant([])]);
const commands = (...choices) => fc.tuple(...choices).map((chosen) => chosen.flat());
const file = (path, lines) => options({ kind: oneOf('file'), path: oneOf(path), text: linesOf(lines, 4) });
const ann = usually('useradd -m ann', 'useradd -M -u 4200 -s /bin/bash -c Ann ann', 'useradd -m -g crew -G users ann');

export const accountStart = fc.record({
  commands: commands(
    usually('groupadd -g 4300 ops', 'groupadd -r ops'),
    sometimes('groupadd bob', 'useradd -m -G ops,crew bob', 'mkdir /home/bob; echo mine > /home/bob/notes'),
    ann,
    sometimes(...HASHES.map((hash) => `usermod -p '${hash}' ann`), "usermod -p '' ann"),
    sometimes('usermod -L ann', 'usermod -e 2030-01-01 ann', 'chage -M 30 ann', 'echo mine > /home/ann/notes'),
  ),
});

export const keyStart = fc.record({
  files: fc.tuple(file('keys', [...KEY_LINES, '# note', '', 'junk']), file('known', [...HOST_LINES, '# note'])),
  commands: commands(ann, sometimes(`install -D -o ann ${HOME}/keys ~ann/.ssh/authorized_keys`)),
});

export const cronStart = fc.record({
  files: fc.tuple(file('table', JOBS)),
  commands: commands(
    ann,
    usually(`crontab ${HOME}/table`),
    sometimes(`crontab -u ann ${HOME}/table`),
    sometimes(`cp ${HOME}/table /etc/cron.d/jobs`),
  ),
});

const userName = weighted([8, oneOf('ann', 'ann', 'bob')], [1, oneOf('-r', 'Ann Other', '4200')]);
const groupName = weighted([8, oneOf('ops', 'crew', 'users', 4100)], [1, oneOf('nobody-here', 'bob')]);
const password = { password: oneOf(...HASHES, '!', '*', `!${HASHES[0]}`) };
const locking = { update_password: oneOf('always', 'on_create'), password_lock: flag };

export const accountSteps = [
  [
    6,
    step(
      'user',
      { name: userName },
      {
        uid: oneOf(4200, 4201, 4100),
        non_unique: flag,
        system: flag,
        group: groupName,
        groups: fc.oneof(fc.uniqueArray(groupName, { maxLength: 2 }), oneOf('ops,crew', 'ops, users')),
        append: flag,
        comment: oneOf('Ann', 'é, "x"', '-c'),
        shell: oneOf('/bin/bash', '/usr/sbin/nologin'),
        home: oneOf('/home/ann', '/home/bob', '/home/deep/er', '/home/ann/'),
        create_home: flag,
        move_home: flag,
        umask: oneOf('077'),
        expires: oneOf(-1, 0, 1893456000, 1893499999.5),
        password_expire_max: oneOf(30, 0, -1),
        password_expire_min: oneOf(0, 2),
        password_expire_warn: oneOf(7, 3),
        password_expire_account_disable: oneOf(5, -1),
        ...password,
        ...locking,
      },
      4,
    ),
  ],
  [2, step('user', { name: userName, ...password }, locking, 1)],
  [1, step('user', { name: userName, password_lock: flag })],
  [1, step('user', { name: userName, state: oneOf('absent') }, { remove: flag, force: flag })],
  [
    3,
    step(
      'group',
      { name: oneOf('ops', 'ops', 'bob', 'ann', 'fresh', '-f') },
      { state: oneOf('present', 'absent'), gid: oneOf(4300, 4301, 4100), system: flag, non_unique: flag, force: flag },
    ),
  ],
  [1, step('getent', { database: oneOf('passwd', 'group'), key: oneOf('ann', 'ops', '4100') }, { fail_key: flag })],
];

export const keySteps = [
  [
    3,
    step(
      'ansible.posix.authorized_key',
      { user: oneOf('ann', 'ann', 'root'), key: someOf([...KEY_LINES, '# note']).map((lines) => lines.join('\n')) },
      {
        path: oneOf(`${HOME}/keys`, `${HOME}/keys`, `${HOME}/new/keys`),
        state: oneOf('present', 'absent'),
        exclusive: flag,
        manage_dir: flag,
        key_options: oneOf('no-pty', 'from="a,b",no-pty', 'command="echo a b"'),
        comment: oneOf('ann@desk', 'other'),
      },
      3,
    ),
  ],
  [
    2,
    step(
      'known_hosts',
      { path: oneOf(`${HOME}/known`), name: oneOf('one.test', 'one.test', 'two.test'), key: oneOf(...HOST_LINES) },
      { state: oneOf('present', 'absent') },
    ),
  ],
  [
    1,
    step('known_hosts', { path: oneOf(`${HOME}/known`), name: oneOf('one.test', 'TWO.test'), state: oneOf('absent') }),
  ],
];

const table = { user: oneOf('ann', 'root'), cron_file: oneOf('jobs'), state: oneOf('present', 'absent') };

export const cronSteps = [
  [
    3,
    step(
      'cron',
      { name: oneOf('first', 'second', 'third é'), job: oneOf('true', 'mine', 'date +\\%s # now', 'date\n') },
      { ...table, minute: oneOf(0, '*/5'), hour: oneOf('1'), special_time: oneOf('daily'), disabled: flag },
      3,
    ),
  ],
  [
    1,
    step(
      'cron',
      { name: oneOf('first', 'second'), state: oneOf('absent') },
      { user: table.user, cron_file: table.cron_file },
    ),
  ],
  [
    1,
    step(
      'cron',
      { name: oneOf('PATH', 'MAILTO'), env: oneOf(true), job: oneOf('/bin', 'a b') },
      { ...table, insertafter: oneOf('PATH'), insertbefore: oneOf('PATH') },
    ),
  ],
];
