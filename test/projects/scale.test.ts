import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { embedded, eventsOf, ofType, tasksOn } from '../support/library.js';
import { project } from '../support/project.js';

test('more connections than the limit on open files has room for are all served', () => {
  // Hosts with equal settings would share a connection.
  const lines = Array.from({ length: 60 }, (_, at) => `h${at} ansible_shell_executable=/bin/${'./'.repeat(at)}sh`);
  const { run } = project({
    hosts: `[all]\n${lines.join('\n')}\n[all:vars]\nansible_connection=local`,
    'play.yml': '- {hosts: all, gather_facts: false, tasks: [{command: "true"}, {command: "true"}]}',
  });
  const { status, stdout } = run('ulimit -n 128; tsible-playbook play.yml');
  expect([status, stdout.match(/ok=2 /g)?.length]).toEqual([0, 60]);
});

/** Whether the event loop turned while a fact was set. No task is begun or ended in between. */
async function turnsDuring(value, files = {}, options = {}) {
  const { start } = embedded({ hosts: 'a ansible_connection=local', ...files });
  let [hasTurned, seen] = [false, undefined];
  const onEvent = ({ type, result }) => {
    if (type === 'host-start') setImmediate(() => (hasTurned = true));
    if (type === 'task-result') seen = { hasTurned, value: result.ansible_facts.value };
  };
  await start({ playbook: tasksOn({ set_fact: { value } }), onEvent, ...options }).result;
  return seen;
}

test('the event loop turns while a password is hashed', async () => {
  expect(await turnsDuring("{{ 'x' | hash }}")).toMatchObject({ hasTurned: false });
  for (const type of ['sha512', 'sha256'])
    expect(await turnsDuring(`{{ 'x' | password_hash('${type}', 'salt', rounds=1000) }}`)).toEqual({
      hasTurned: true,
      value: expect.stringMatching(/^\$[56]\$rounds=1000\$salt\$/),
    });
});

test('the event loop turns while the key of a vaulted value is derived, and a wrong password is still told of', async () => {
  const { run, folder, start } = embedded({ hosts: 'a ansible_connection=local', password: 'right' });
  const vaulted = run('tsible-vault encrypt_string --vault-id password --name word plain').stdout;
  const files = { 'host_vars/a.yml': vaulted };
  expect(await turnsDuring('{{ word }}', files, { vaultPassword: { one: 'wrong', two: 'right' } })).toEqual({
    hasTurned: true,
    value: 'plain',
  });
  writeFileSync(join(folder, 'word.yml'), vaulted);
  const playbook = tasksOn({ debug: { msg: '{{ word }}' } });
  const { hosts } = await start({ playbook, extraVars: '@word.yml', vaultPassword: 'wrong' }).result;
  expect(hosts.a.tasks[0].result.msg).toContain('Decryption failed');
});

test('under run_once, every host ends with the last value that a loop gave to each fact', async () => {
  const { start } = embedded({ hosts: '[all]\na\nb' });
  const tasks = [
    { set_fact: { last: '{{ item }}', 'own_{{ item }}': '{{ item }}' }, loop: [1, 2], run_once: true },
    { debug: { msg: '{{ [last, own_1, own_2] }}' } },
  ];
  const { hosts } = await start({ playbook: [{ hosts: 'all', gather_facts: false, tasks }] }).result;
  expect(hosts.b.tasks.at(-1).result.msg).toEqual([2, 1, 2]);
  expect(hosts.a.tasks[0].result.results[0].ansible_facts).toEqual({ last: 1, own_1: 1 });
});

test('a pattern is matched afresh after the inventory has changed', async () => {
  const { start } = embedded({ hosts: '[web]\na' });
  const show = { debug: { msg: "{{ query('inventory_hostnames', 'web') }}" } };
  const { hosts } = await start({ playbook: tasksOn(show, { add_host: { name: 'b', groups: 'web' } }, show) }).result;
  expect(hosts.a.tasks.map(({ result }) => result.msg)).toEqual([['a'], undefined, ['a', 'b']]);
});

test('a long list is masked again once another secret is known', async () => {
  const { start } = embedded({ hosts: 'a' });
  const extraVars = { words: [...Array(100).fill('word'), 'second-secret'], ansible_password: 'first-secret' };
  const store = { set_fact: { copy: '{{ words }}' } };
  const playbook = tasksOn(store, { set_fact: { ansible_become_password: '{{ words[-1] }}' } }, store);
  const { tasks } = (await start({ playbook, extraVars }).result).hosts.a;
  expect([0, 2].map((at) => tasks[at].result.ansible_facts.copy.at(-1))).toEqual(['second-secret', '********']);
});

test.each([
  [{ serial: 1 }, 10],
  [{ strategy: 'free' }, 1],
])(
  'with %j, the handlers of a role that each host includes are indexed once each time that it is loaded',
  async (keywords, loads) => {
    const { folder, start } = embedded({
      hosts: '[all]\nh[1:10]',
      'roles/web/tasks/main.yml': '- {debug: {}, changed_when: true, notify: restart}',
      'roles/web/handlers/main.yml': `- {name: restart, listen: "{{ lookup('pipe', 'echo >> ' ~ log) }}x", debug: {}}`,
    });
    const log = join(folder, 'log');
    const playbook = [{ hosts: 'all', gather_facts: false, ...keywords, tasks: [{ include_role: { name: 'web' } }] }];
    const { hosts } = await start({ playbook, extraVars: { log } }).result;
    expect(Object.values(hosts).map(({ tasks }) => tasks.length)).toEqual(Array(10).fill(2));
    expect(readFileSync(log, 'utf8')).toHaveLength(loads);
  },
);

test.each([{}, { unit: 'apache' }])(
  "a handler's name follows a variable that was %j before a role set it",
  async (vars) => {
    const { start } = embedded({
      hosts: 'a',
      'roles/web/vars/main.yml': 'unit: nginx',
      'roles/web/handlers/main.yml': '- {name: reload, debug: {}}',
    });
    const notify = (name) => ({ debug: {}, changed_when: true, notify: name });
    const [play] = tasksOn(notify('other'), { include_role: { name: 'web', public: true } }, notify('restart nginx'));
    const handlers = [
      { name: 'restart {{ unit }}', debug: { msg: 'restarted' } },
      { name: 'other', debug: { msg: 'other' } },
    ];
    const { hosts } = await start({ playbook: [{ ...play, vars, handlers }] }).result;
    expect(hosts.a.tasks.slice(-2).map(({ result }) => result.msg)).toEqual(['restarted', 'other']);
  },
);

test.each([
  [1000, "Did you mean 'web1000'?"],
  [1001, undefined],
])('among %i hosts, the hint for a name that hostvars lacks is %s', async (count, hint) => {
  const { start } = embedded({ hosts: `[all]\na\nweb[2:${count}]` });
  const events = await eventsOf(start({ playbook: tasksOn({ debug: { msg: '{{ hostvars.wbe1000.port }}' } }) }));
  const [{ status, fault }] = ofType(events, 'task-result');
  expect([status, fault.hint]).toEqual(['failed', hint]);
});

test("a group's sorted list is shared by the hosts, but never stale and never changed by one of them", () => {
  const { run } = project({
    hosts: '[web]\nh[10:59] ansible_connection=local',
    'play.yml': `- hosts: h10:h11
  gather_facts: false
  vars:
    last: "{{ groups.web | sort(reverse=inventory_hostname == 'h11') | last }}"
    grown: "{% set names = groups.web | sort %}{% set _ = names.append('z') %}{{ names | length }}"
  tasks:
    - debug: {msg: "{{ last }} {{ grown }} {{ grown }}"}
    - add_host: {name: h60, groups: web}
    - debug: {msg: "{{ last }} {{ grown }}"}`,
  });

  const printed = run('tsible-playbook -f 1 play.yml').stdout.match(/(?<="msg": ")[^"]*/g);

  expect(printed).toEqual(['h59 51 51', 'h10 51 51', 'h60 52', 'h10 52']);
});

test('under free, hosts that share an included role each run its tasks and handlers once', () => {
  const { run } = project({
    hosts: 'h[1:3] ansible_connection=local',
    'roles/r/tasks/main.yml': '- {debug: {msg: "task {{ item }}"}, changed_when: true, notify: note}',
    'roles/r/handlers/main.yml': '- {name: note, debug: {msg: handler}}',
    'play.yml': `- hosts: all
  gather_facts: false
  strategy: free
  tasks: [{include_role: {name: r}, loop: [same, "{{ inventory_hostname }}"]}]`,
  });

  const printed = run('tsible-playbook play.yml').stdout.match(/(?<="msg": ")[^"]*/g);

  const each = (host) => ['handler', 'task same', `task ${host}`];
  expect(printed.toSorted()).toEqual(['h1', 'h2', 'h3'].flatMap(each).toSorted());
});

test('hosts that share an included role do not share a failure to find it', () => {
  const { run } = project({
    hosts: '[all]\na\nb\n[all:vars]\nansible_connection=local',
    'download/tasks/main.yml': '- debug: {msg: found}',
    'play.yml': `- hosts: all
  gather_facts: false
  strategy: host_pinned
  tasks:
    - {shell: mkdir roles && cp -r download roles/late, when: inventory_hostname == 'b'}
    - include_role: {name: late}`,
  });

  const { stdout } = run('tsible-playbook play.yml --forks 1');

  expect(stdout).toMatch(/^a .* failed=1 .*\nb .* failed=0 /m);
});
