// Where tsible does on purpose what Ansible does not. docs/differences.md lists each.
import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

const banners = (stdout) => Array.from(stdout.matchAll(/^TASK \[(.*)\]/gm), ([, name]) => name);
const recap = (stdout) => stdout.slice(stdout.indexOf('PLAY RECAP')).replace(/ +/g, ' ');

test('a script reaches the shell untouched, even when its quotes look unbalanced', () => {
  const { run, read } = project({
    'play.yml': play('- shell: |\n    # it\'s a comment, and "this too\n    echo fine > out'),
  });

  expect([run().status, read('out')]).toEqual([0, 'fine\n']);
});

test('an equals sign inside a template does not make a key=value pair', () => {
  const { run } = project({
    'play.yml': play(`- include_tasks: "{{ 'yes.yml' if 1 == 1 else 'no.yml' }}"`),
    'yes.yml': '- {name: reached, debug: }',
  });

  expect(banners(run().stdout)).toEqual(['include_tasks', 'reached']);
});

test('a nameless handler runs once, however often its role is used', () => {
  const { run } = project({
    'play.yml': play('- {include_role: {name: r}, loop: [1, 2]}'),
    'roles/r/tasks/main.yml': '- {debug: , changed_when: true, notify: topic}',
    'roles/r/handlers/main.yml': '- {debug: , listen: topic}',
  });

  expect(run().stdout.match(/RUNNING HANDLER/g)).toHaveLength(1);
});

test('a file that a handler includes can rescue its own failure', () => {
  const { run } = project({
    'play.yml': `${play('- {debug: , changed_when: true, notify: h}')}  handlers: [{name: h, include_tasks: h.yml}]\n`,
    'h.yml': '- {block: [fail: ], rescue: [debug: ]}',
  });

  expect(recap(run().stdout)).toContain('failed=0 skipped=0 rescued=1');
});

test.each(["''", 'none'])('a play whose hosts render to %s is refused, and runs nowhere', (value) => {
  const { status, stdout, stderr } = project({ 'play.yml': play('- debug:', `"{{ ${value} }}"`) }).run();

  expect([status, banners(stdout)]).toEqual([4, []]);
  expect(stderr).toContain("Invalid value for 'hosts'");
});

test('a false condition skips a task whatever its other keywords would render to', () => {
  const keywords = [
    'delegate_to',
    'run_once',
    'throttle',
    'no_log',
    'any_errors_fatal',
    'check_mode',
    'connection',
    'become',
    'loop',
  ];
  const tasks = keywords.map((name) => `- {command: "true", ${name}: "{{ nowhere }}", when: nowhere is defined}`);

  expect(recap(project({ 'play.yml': play(tasks.join('\n')) }).run().stdout)).toContain(
    `failed=0 skipped=${keywords.length}`,
  );
});

test('a failure that is rescued under any_errors_fatal loses no host', () => {
  const first = play(
    "- any_errors_fatal: true\n  block: [{fail: , when: inventory_hostname == 'a'}]\n  rescue: [debug: ]\n- debug: {var: ansible_play_hosts | length}",
    'all',
  );

  const { status, stdout } = project({ 'play.yml': first + play('- debug: {msg: reached}', 'all') }).run();

  expect([status, stdout.match(/length": 2/g).length, stdout.match(/reached/g).length]).toEqual([0, 2, 2]);
});

test('a failed run_once task in a block sends every host to the rescue', () => {
  const { status, stdout } = project({
    'play.yml': play('- block: [{fail: , run_once: true}]\n  rescue: [debug: {msg: rescued}]', 'all'),
  }).run();

  expect([status, stdout.match(/"rescued"/g).length]).toEqual([0, 2]);
});

test('a host that awaits its rescue still runs it when any_errors_fatal fires meanwhile', () => {
  const body = "[{fail: , when: inventory_hostname == 'a'}, {fail: , any_errors_fatal: true}]";

  const { stdout } = project({ 'play.yml': play(`- block: ${body}\n  rescue: [debug: {msg: rescued}]`, 'all') }).run();

  expect(stdout.match(/"rescued"/g)).toHaveLength(2);
});

test('--start-at-task holds for every batch', () => {
  const { run } = project({ 'play.yml': play('- {name: early, fail: }\n- {name: late, debug: }\nserial: 1', 'all') });

  expect(banners(run('tsible-playbook play.yml --start-at-task late').stdout)).toEqual(['late', 'late']);
});

test('what one host reads of another never depends on which was faster', () => {
  const { run } = project({
    'play.yml': play('- set_fact: {seen: "{{ hostvars.a.seen is defined }}"}\n- debug: {var: seen}', 'all'),
  });

  expect(run('tsible-playbook play.yml -f 1').stdout.match(/"seen": false/g)).toHaveLength(2);
});

test('editing a file whose last line has no newline is right, and changes nothing the second time', () => {
  const { run, read } = project({
    file: 'last',
    'play.yml': play('- {blockinfile: {path: file, block: x}, loop: [1, 2]}'),
  });

  expect(run().stdout).toMatch(/changed: \[a\] => \(item=1\)\nok: \[a\] => \(item=2\)/);
  expect(read('file')).toMatch(/^last\n# BEGIN/);
});

test('a line that regexp finds is replaced in place, whatever insertafter says', () => {
  const task =
    "- {lineinfile: {path: file, regexp: '^port=', line: port=2, insertafter: '^.main', firstmatch: true}, loop: [1, 2]}";
  const { run, read } = project({ file: '[main]\nother=1\nport=1\n', 'play.yml': play(task) });

  expect([run().status, read('file')]).toEqual([0, '[main]\nother=1\nport=2\n']);
});

test('replace with after and before changes only the text between them', () => {
  const { run, read } = project({
    file: 'x\nSTART\nx\nEND\nx\n',
    'play.yml': play("- replace: {path: file, after: START, before: END, regexp: x, replace: 'y'}"),
  });

  expect([run().status, read('file')]).toEqual([0, 'x\nSTART\ny\nEND\nx\n']);
});

test('text that looks like JSON stays text, byte for byte', () => {
  const { run, read } = project({
    'play.yml': play(`- lineinfile: {path: file, create: true, line: '{ "name" : "{{ inventory_hostname }}" }'}`),
  });

  expect([run().status, read('file')]).toEqual([0, '{ "name" : "a" }\n']);
});

test('set filters keep the order of their input', () => {
  const text =
    "{{ l | difference('c') | join }} {{ l | intersect(l | reverse) | join }} {{ l | union('zb') | join }} {{ l | symmetric_difference('zb') | join }}";

  const { stdout } = project({ 'play.yml': play(`- {debug: {msg: "${text}"}, vars: {l: [h, c, b, g, a]}}`) }).run();

  expect(stdout).toContain('"hbga hcbga hcbgaz hcgaz"');
});

test('the message of an error in a template file has the file and the line', () => {
  const tasks = '- {template: {src: t.j2, dest: out}, register: r, ignore_errors: true}\n- debug: {var: r.msg}';

  const { stdout } = project({ 'play.yml': play(tasks), 't.j2': 'one\ntwo\n{{ [1].items() }}\n' }).run();

  expect(stdout).toMatch(/"r.msg": ".*t\.j2:3/);
});

test('a form that only older Ansible ran warns once for each place, however many hosts reach it', () => {
  const tasks =
    '- include: more.yml\n- {debug: , when: groups.all}\n- {command: "true", args: {warn: false}, vars: [a: 1]}\n- {debug: , when: "{} | failed"}\n- {debug: , when: ""}';

  const { status, stderr } = project({ 'play.yml': play(tasks, 'all'), 'more.yml': '' }).run();

  expect(status).toBe(0);
  expect(Array.from(stderr.matchAll(/Origin: play.yml:(\d+)/g), ([, line]) => Number(line)).sort()).toEqual([
    4, 5, 6, 6, 7, 8,
  ]);
});

test("Mitogen's strategies run as their plain forms, and a callback that tsible lacks is named once", () => {
  const { run } = project({ 'play.yml': play('- debug:\nstrategy: mitogen_free') + play('- debug:') });

  const { status, stderr } = run(
    'ANSIBLE_STRATEGY=mitogen_linear ANSIBLE_CALLBACKS_ENABLED=slack,slack tsible-playbook play.yml',
  );

  expect([status, stderr]).toEqual([
    0,
    "[WARNING]: The callback plugin 'slack' is not run. The bridge to Ansible is off: see the setting 'bridge'.\n",
  ]);
});

test('the version that playbooks read is a setting', () => {
  const { run } = project({ 'ansible.cfg': '[tsible]\nansible_version = 2.12.5\n' });

  expect(run("tsible a -m debug -a 'msg={{ ansible_version.full }}/{{ ansible_version.minor }}'").stdout).toContain(
    '2.12.5/12',
  );
});

test('a playbook that an earlier one has rewritten is not run as it was', () => {
  const { run } = project({
    'first.yml': play("- copy: {dest: ./tasks.yml, content: '- debug: {msg: new}'}"),
    'second.yml': play('- import_tasks: tasks.yml'),
    'tasks.yml': '- debug: {msg: old}',
  });

  const { status, stdout, stderr } = run('tsible-playbook first.yml second.yml');

  expect([status, banners(stdout)]).toEqual([1, ['copy']]);
  expect(stderr).toContain("'tasks.yml' has changed since the playbook 'second.yml' was loaded.");
});

test('max_fail_percentage stops the play, and still runs always and the forced handlers', () => {
  const { run } = project({
    'play.yml': `- hosts: all
  gather_facts: false
  max_fail_percentage: 0
  force_handlers: true
  tasks:
  - block:
    - {name: change, debug: , changed_when: true, notify: restart}
    - {name: break, fail: , when: inventory_hostname == 'a'}
    - {name: stopped, debug: }
    always: [{name: clean up, debug: }]
  - {name: stopped too, debug: }
  handlers: [{name: restart, debug: }]
`,
  });

  const { status, stdout } = run();

  expect([status, banners(stdout)]).toEqual([2, ['change', 'break', 'clean up']]);
  expect(recap(stdout).match(/ok=\d/g)).toEqual(['ok=3', 'ok=3']);
});

test('json_query refuses to compare integers that it cannot tell apart', () => {
  const query = (expression) => `- debug: {msg: "{{ [2 ** 53, 2 ** 53 + 1] | json_query('${expression}') }}"}`;
  const { run } = project({ 'play.yml': play(`${query('[0]')}\n${query('max(@)')}`) });

  expect(run().stdout).toMatch(/"msg": 9007199254740992\n.*cannot compare 9007199254740993 exactly/s);
});

test("a host's facts cannot make package run another kind of module", () => {
  const facts = { ansible_pkg_mgr: 'add_host', ansible_package_use: 'add_host' };
  const { run } = project({
    'library/report': `#!/bin/sh\necho '${JSON.stringify({ ansible_facts: facts })}'\n`,
    'play.yml': play(
      '- report:\n- {package: {name: intruder}, check_mode: true, ignore_errors: true}\n- debug: {msg: "hosts {{ groups.all | join }}"}',
    ),
  });

  expect(run().stdout).toContain('"msg": "hosts ab"');
});

test('to_yaml warns where it writes a vault value in the clear, and only there', () => {
  const { run } = project({
    password: 'pw',
    'ansible.cfg': '[defaults]\nvault_password_file = password\n',
    'vars.yml': `settings:
  token: !vault |
    $ANSIBLE_VAULT;1.1;AES256
    63343965623265626133303139396665383232373063326565366137376234346465346536623834
    6664353463623665643737663630373233623963326466340a363365383039303136316362613133
    64333962623865636462633931363330623235666238386335323831656132316665346232623763
    3630313530313438370a336333393832383832633133623133343336666131373264393332363436
    3962
`,
    'play.yml': play(
      '- include_vars: vars.yml\n- set_fact: {a: "{{ settings | to_yaml }}", b: "{{ settings | dict2items | to_nice_yaml }}"}',
    ),
  });

  expect(run().stderr.match(/\w+(?= writes a !vault value in the clear)/g)).toEqual(['to_nice_yaml']);
});
