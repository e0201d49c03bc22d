import { expect, test } from 'vitest';
import { play } from '../support/project.js';
import { commandsOf, projectUnder } from '../support/tools.js';

function encrypted(runner) {
  const made = projectUnder(runner, {
    hosts: '[web]\na ansible_connection=local\n[prod:children]\nweb\n',
    'ansible.cfg': '[defaults]\nvars_plugins_enabled = host_group_vars, community.sops.sops\n',
    'group_vars/web.yml': 'password: placeholder\nport: 80\n',
    'group_vars/prod.sops.yml': 'password: open-sesame\n',
    'host_vars/a/keys.sops.yml': 'port: 8443\n',
    'play.yml': play('- copy: {dest: ./deployed, content: "{{ password }} {{ port + 1 }}"}'),
  });
  Object.assign(made.env, {
    PATH: `${made.env.PATH}:${commandsOf('sops-3.13.1')}`,
    SOPS_AGE_KEY_FILE: `${made.folder}/key`,
  });
  const { status } = made.run(`age-keygen -o key && for file in group_vars/prod.sops.yml host_vars/a/keys.sops.yml; do
    sops --encrypt --in-place --age "$(age-keygen -y key)" $file || exit; done`);
  expect([status, made.read('group_vars/prod.sops.yml')]).toEqual([0, expect.stringContaining('password: ENC[')]);
  return made;
}

test.each(['tsible', 'ansible'])('%s deploys what sops decrypts, which wins over plain group_vars', (runner) => {
  const { run, read } = encrypted(runner);
  run('ansible-playbook play.yml </dev/null 2>&1 | cat');
  expect(read('deployed')).toBe('open-sesame 8444');
});

test('the decrypted values are masked, and a missing key stops the run before its first task', () => {
  const { run } = encrypted('tsible');
  expect(run('ansible-playbook play.yml --check --diff').stdout).toContain('+******** 8444');
  const { status, output } = run('rm key; ansible-playbook play.yml');
  expect([status, output.includes('TASK')]).toEqual([1, false]);
  expect(output).toMatch(/The vars plugin 'community.sops.sops' \(.*sops.py\) failed for 'prod'/);
});
