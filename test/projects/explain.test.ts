import { explainVariable } from 'tsible';
import { expect, test } from 'vitest';
import { embedded } from '../support/library.js';
import { play } from '../support/project.js';

const FILES = {
  hosts: '[web]\nw1 port=3\nw2\nw3\n[web:vars]\nother=0\nport=2\n[all:vars]\nansible_connection=local\n',
  'play.yml': play('- set_fact: {port: 9}\nroles: [r]\nname: Web', 'web'),
  'roles/r/defaults/main/ports.yml': '# The default.\nport: 1',
  'roles/r/defaults/main/more.yml': 'base: 4',
  'host_vars/w1.json': '{\n "x": 0,\n "port": "{{ base + 1 }}"\n}',
};

test('each host gets its value, the line that won and those that it overrode, and equal hosts go together', () => {
  expect(embedded(FILES).run('tsible-playbook play.yml --explain-var port').stdout).toBe(`play #1: Web
  w1: port = 5
    from       host_vars/w1.json:3, host_vars beside the playbook: "{{ base + 1 }}"
    overrides  hosts:2, the host in the inventory: 3
    overrides  hosts:7, other groups in the inventory: 2
    overrides  roles/r/defaults/main/ports.yml:2, defaults of the play's roles: 1
  w2, w3: port = 2
    from       hosts:7, other groups in the inventory: 2
    overrides  roles/r/defaults/main/ports.yml:2, defaults of the play's roles: 1
  While the play runs:
    set by     play.yml:4, set_fact: 9
`);
});

test('an extra variable wins, and a name that nothing defines gets a near one', async () => {
  const explain = async (name) =>
    (
      await explainVariable({
        ...embedded(FILES).options,
        playbook: 'play.yml',
        limit: 'w2',
        extraVars: { port: 7 },
        name,
      })
    ).plays[0].groups[0];

  expect(await explain('port')).toMatchObject({
    hosts: ['w2'],
    value: 7,
    definitions: [{ level: 'extra variables' }, { value: 2 }, { value: 1 }],
  });
  expect(await explain('prot')).toMatchObject({
    fault: { code: 'undefined', hint: "Did you mean 'port'?" },
    definitions: [],
  });
});

test('a value from a vault is masked, however short', () => {
  const { run } = embedded({ 'play.yml': play('- ping:'), 'group_vars/all.yml': 'pin: qz1', pw: 'pw' });
  run(
    'tsible-vault encrypt --vault-id pw group_vars/all.yml; mkdir host_vars; tsible-vault encrypt_string --vault-id pw -n pin qz2 > host_vars/a.yml',
  );

  const { stdout } = run('tsible-playbook play.yml --vault-id pw --explain-var pin --output json');

  expect([stdout.includes('qz'), JSON.parse(stdout).plays[0].groups[0].definitions.length]).toEqual([false, 2]);
  expect(JSON.parse(stdout).version).toBe(1);
});

test.each(['in_file', 'inline.pin'])('so is a variable that is made from %s of a vault', (source) => {
  const { run } = embedded({
    'play.yml': play(`- ping:\nvars: {url: "db://u:{{ ${source} }}@x"}`),
    'group_vars/all.yml': 'in_file: qz1',
    pw: 'pw',
  });
  run(
    "tsible-vault encrypt --vault-id pw group_vars/all.yml; mkdir host_vars; (echo inline:; tsible-vault encrypt_string --vault-id pw -n pin qz2 | sed 's/^/  /') > host_vars/a.yml",
  );

  expect(run('tsible-playbook play.yml --vault-id pw --explain-var url').stdout).toContain('a: url = "********"');
});

test('an undefined variable is reported with the variables that led to it, and a near name', () => {
  const files = {
    'play.yml': play('- debug: {msg: "{{ url }}"}'),
    'group_vars/all.yml': 'url: "http://{{ address }}/"\naddress: "{{ domian }}"\ndomain: x',
  };

  expect(embedded(files).run().stderr).toContain(
    "  Hint: It is needed through url (group_vars/all.yml:1:6) -> address (group_vars/all.yml:2:10).\n  Did you mean 'domain'?",
  );
});
