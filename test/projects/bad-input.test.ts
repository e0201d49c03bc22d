import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

const inPlay = (tasks, more = {}) => ({ 'play.yml': play(tasks), ...more });

test.each([
  ['a YAML syntax error', inPlay('- debug:\n    msg: {{ x }} y'), 4, 'play.yml:5:20', 'Put quotes around'],
  ['an unknown play keyword', { 'play.yml': '- hosts: a\n  taks: []\n' }, 4, 'play.yml:2:3', "Did you mean 'tasks'?"],
  ['an unknown task keyword', inPlay('- debug:\n  wehn: true'), 4, 'play.yml:5:5', "Did you mean 'when'?"],
  ['a keyword in the wrong place', inPlay('- debug:\n  serial: 1'), 4, 'play.yml:5:5', 'It belongs on a play'],
  ['an unknown module', inPlay('- lineinfle: {path: x}'), 4, 'play.yml:4:5', "Did you mean 'lineinfile'?"],
  ['an unknown option', inPlay('- file:\n    path: x\n    stat: touch'), 2, 'play.yml:6:7', "Did you mean 'state'?"],
  [
    'a wrong choice',
    inPlay('- file:\n    path: x\n    state: directroy'),
    2,
    'play.yml:6:7',
    "Did you mean 'directory'?",
  ],
  [
    'an undefined variable',
    inPlay('- debug: {msg: "{{ prot }}"}\n  vars: {port: 1}'),
    2,
    'play.yml:4:18',
    "Did you mean 'port'?",
  ],
  [
    'an unknown filter',
    inPlay('- debug: {msg: "{{ 1 | defualt(2) }}"}'),
    2,
    'play.yml:4:18',
    "Did you mean 'default'?",
  ],
  [
    'a missing file',
    inPlay('- copy: {src: nginx.cnof, dest: x}', { 'files/nginx.conf': '' }),
    2,
    'play.yml:4:5',
    "Did you mean 'nginx.conf'?",
  ],
  [
    'a missing import',
    inPlay('- import_tasks: setpu.yml', { 'setup.yml': '' }),
    1,
    'play.yml:4:5',
    "Did you mean 'setup.yml'?",
  ],
  [
    'a missing role',
    { 'play.yml': '- hosts: a\n  roles: [ngnix]\n', 'roles/nginx/tasks/main.yml': '' },
    1,
    'play.yml:2:11',
    "Did you mean 'nginx'?",
  ],
  [
    'a missing handler',
    inPlay('- {command: "true", notify: restrat}\nhandlers: [{name: restart, debug: }]'),
    1,
    'play.yml:4:5',
    "Did you mean 'restart'?",
  ],
  [
    'an error in a template file',
    inPlay('- template: {src: t.j2, dest: x}', { 't.j2': 'one\n{{ nope }}\n' }),
    2,
    't.j2:2:',
    "'nope' is undefined",
  ],
  [
    'a circular import',
    inPlay('- import_tasks: x.yml', { 'x.yml': '- import_tasks: x.yml\n' }),
    4,
    'x.yml:1:3',
    'x.yml -> x.yml',
  ],
  [
    'an endless include',
    inPlay('- include_tasks: x.yml', { 'x.yml': '- include_tasks: x.yml\n' }),
    4,
    'x.yml:1:3',
    'includes itself',
  ],
  ['a circular playbook', { 'play.yml': '- import_playbook: play.yml\n' }, 4, 'play.yml:1:3', 'play.yml -> play.yml'],
  [
    'a circular role',
    {
      'play.yml': '- hosts: a\n  roles: [x]\n',
      'roles/x/meta/main.yml': 'dependencies: [y]\n',
      'roles/y/meta/main.yml': 'dependencies: [x]\n',
    },
    4,
    'roles/y/meta/main.yml:1:16',
    'x -> y -> x',
  ],
  [
    'a circular variable',
    inPlay('- debug: {msg: "{{ x }}"}\n  vars: {x: "{{ y }}", y: "{{ x }}"}'),
    2,
    'play.yml:5:',
    'x',
  ],
  [
    'a list for variables',
    inPlay('- debug:', { 'group_vars/all.yml': '# note\n- a\n' }),
    4,
    'group_vars/all.yml:2:1',
    'must hold a mapping',
  ],
  [
    'a bad setting',
    inPlay('- debug:', { 'ansible.cfg': '[defaults]\ngathering = smrat\n' }),
    5,
    'ansible.cfg:2:1',
    "Did you mean 'smart'?",
  ],
])('%s is reported with its place, its line and what to do', (_, files, status, place, help) => {
  const result = project(files).run();

  expect(result.output).toContain(`Origin: ${place}`);
  expect(result.output).toMatch(/^\d+ .*\n +\^ column \d+$/m);
  expect(result.output).toContain(help);
  expect(result.output).not.toMatch(/^\s+at .*:\d+/m);
  expect(result.status).toBe(status);
});

test('a malformed inventory line is named by its place, and a password on it is not repeated', () => {
  const { stderr } = project({ hosts: 'a\nb ansible_password=hunter2 stray\n' }).run('tsible-inventory --list');

  expect(stderr).toMatch(/Expected a variable as key=value.*\nOrigin: hosts:2:1/);
  expect(stderr).not.toContain('hunter2');
});

test('a file that is not UTF-8 is named, with the place of the first such byte', () => {
  const { status, stderr } = project({ 'play.yml': Buffer.from(play('- debug: {msg: café}'), 'latin1') }).run();

  expect([status, stderr]).toEqual([4, expect.stringMatching(/not UTF-8.*\nOrigin: play.yml:4:21/)]);
});

test('a wrong vault password names the file', () => {
  const { run } = project({ 'play.yml': play('- debug:'), 'group_vars/all.yml': 'a: 1\n', right: 'one', wrong: 'two' });

  const { status, stderr } = run(
    'tsible-vault encrypt --vault-id right group_vars/all.yml; tsible-playbook play.yml --vault-id wrong',
  );

  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/Decryption failed for 'group_vars\/all.yml'.*\nOrigin: group_vars\/all.yml:1:1/),
  ]);
});

test('a mistake in the last playbook stops the run before the first changes anything', () => {
  const { run } = project({ 'first.yml': play('- command: touch made'), 'last.yml': play('- nonsense:') });

  expect(run('tsible-playbook first.yml last.yml; echo "rc=$?"; ls made').stdout).toBe('rc=4\n');
});

test('files saved with a byte order mark, CRLF and no final newline give what clean ones do', () => {
  const clean = {
    hosts: '[web]\na\tword=é\n\n[web:vars]\nansible_connection=local\n',
    'ansible.cfg': '[defaults]\nforks = 3\n',
    'group_vars/web.yml': 'text: |\n  one\n  two\nlast: 1\n',
    'play.yml': play('- debug:\n    msg: "{{ [word, text, last, ansible_forks] }}"'),
  };
  const saved = Object.entries(clean).map(([name, text]) => [name, `\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`]);

  const result = project(Object.fromEntries(saved)).run();

  expect(result).toEqual(project(clean).run());
  expect(result.stdout).toContain('"one\\ntwo\\n"');
});

test('a comment after a value under [group:vars] stays in the value, with a warning', () => {
  const { run } = project({ hosts: "a\n[all:vars]\nregion=eu  # checked\nport=22 # ssh\nmotto='a # b'\n" });

  const { stdout, stderr } = run('tsible-inventory --host a');

  expect(JSON.parse(stdout)).toEqual({ region: 'eu  # checked', port: 22, motto: 'a # b' });
  expect(stderr.match(/part of the value of '\w+'/g)).toEqual(["part of the value of 'region'"]);
});

test('a // comment in a JSON file is named as the cause', () => {
  const { run } = project({ 'vars.json': '// exported\n{"port": 22}\n' });

  expect(run('tsible a -m debug -e @vars.json').stderr).toContain('Remove this comment: JSON has none');
});
