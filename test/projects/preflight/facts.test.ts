import { expect, test } from 'vitest';
import { play, project } from '../../support/project.js';

const READ = '- debug: msg={{ ansible_facts.os_family }}';
const GATHER = (hosts) => `- hosts: ${hosts}\n`;
const ROLE = {
  'play.yml': play('- import_role: {name: r}'),
  'roles/r/defaults/main.yml': 'manager: "{{ ansible_facts.pkg_mgr }}"\n',
  'roles/r/meta/argument_specs.yml': 'argument_specs: {main: {options: {manager: {type: str}}}}\n',
  'roles/r/tasks/main.yml': '- setup:\n',
};

/** What preflight says, and whether a real run agrees. */
function outcomeOf(files, flags = '') {
  const { run } = project(typeof files === 'string' ? { 'play.yml': files } : files);
  const { stdout, status } = run(`tsible-playbook play.yml --preflight ${flags}`);
  return {
    fact: /error: the fact '(\w+)'/.exec(stdout)?.[1],
    status,
    runs: run(`tsible-playbook play.yml ${flags}`).status === 0,
  };
}

test.each([
  ['as an attribute', play(READ), 'os_family'],
  ['as an item, in a condition', play("- {debug: , when: \"ansible_facts['system'] == 'Linux'\"}"), 'system'],
  ['as a variable', play('- debug: msg={{ ansible_default_ipv4.address }}'), 'default_ipv4'],
  ['in a template file', { 'play.yml': play('- template: src=t dest=out'), t: '{{ ansible_hostname }}' }, 'hostname'],
  ['before it is gathered', play(`${READ}\n- setup:`), 'os_family'],
  ['on another host than was gathered', GATHER('b') + play(READ), 'os_family'],
  ['of another module than setup', GATHER('a') + play('- debug: msg={{ ansible_facts.packages }}'), 'packages'],
  ["by the check of a role's arguments", ROLE, 'pkg_mgr'],
  ['after a setup that the tags skip', play(`- {setup: , tags: t}\n${READ}`), 'os_family', '--skip-tags t'],
])('a fact that is read %s is an error', (_, files, fact, flags) => {
  expect(outcomeOf(files, flags)).toEqual({ fact, status: 4, runs: false });
});

test.each([
  ['an earlier play gathers it', GATHER('all') + play(READ)],
  ['a task gathers it', play(`- gather_facts:\n${READ}`)],
  [
    'a flushed handler gathers it',
    `${play(`- {command: 'true', notify: h}\n- meta: flush_handlers\n${READ}`)}  handlers: [{name: h, setup: }]\n`,
  ],
  [
    'another host gathers it by delegation',
    play('- {setup: , delegate_to: a, delegate_facts: true}', 'b') + play(READ),
  ],
  ['its own module gathers it', play('- getent: database=passwd\n- debug: msg={{ ansible_facts.getent_passwd.root }}')],
  ['a task sets it', play(`- set_fact: {os_family: Own, cacheable: true}\n${READ}`)],
  [
    'the inventory defines it',
    { 'play.yml': play('- debug: msg={{ ansible_os_family }}'), 'host_vars/a.yml': 'ansible_os_family: Own\n' },
  ],
  [
    'it has a default',
    play("- debug: msg={{ ansible_facts.os_family | default('') }}{{ ansible_facts.get('system') }}"),
  ],
  ['a condition guards it', play(`${READ}\n  when: "'os_family' in ansible_facts"`)],
  [
    'it is no fact',
    play(
      '- debug: msg={{ ansible_loop.index }}{{ ansible_check_mode }}\n  loop: [1]\n  loop_control: {extended: true}',
    ),
  ],
  ["the role's default is overridden", { ...ROLE, 'host_vars/a.yml': 'manager: apt\n' }],
])('nothing is reported if %s', (_, files) => {
  expect(outcomeOf(files)).toEqual({ fact: undefined, status: 0, runs: true });
});

test('nothing is reported if a fact cache may have it', () => {
  const { run } = project({
    'play.yml': play(READ),
    'ansible.cfg': '[defaults]\nfact_caching = jsonfile\nfact_caching_connection = cache\n',
  });

  expect(run('tsible-playbook play.yml --preflight').status).toBe(0);
});
