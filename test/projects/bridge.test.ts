// What happens where the bridge has no Ansible to use.
import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

const PYTHON_MODULE = 'from ansible.module_utils.basic import AnsibleModule\n';
const WITHOUT_ANSIBLE =
  'mkdir bin; ln -s "$(command -v node)" "$(command -v tsible-playbook)" bin; PATH=$PWD/bin TSIBLE_BRIDGE=auto';

test('a module that is out of reach is reported with what to install, before the first task', () => {
  const { run } = project({ 'play.yml': play('- ping:\n- community.mysql.mysql_db: name=a') });

  const { stdout, stderr, status } = run(`${WITHOUT_ANSIBLE} tsible-playbook play.yml`);

  expect(stderr).toContain('play.yml:5');
  expect(stderr).toContain('Install ansible-core 2.16 to 2.20');
  expect(stderr).toContain('tsible-galaxy collection install community.mysql');
  expect([stdout, status]).toEqual(['', 4]);
});

test("the project's Python module is never replaced by the native one of its name, and can still be listed", () => {
  const { run } = project({ 'library/ping.py': PYTHON_MODULE, 'play.yml': play('- ping:') });

  expect(run()).toMatchObject({ status: 4, stderr: expect.stringContaining("'ping' has to run through Ansible") });
  expect(run('tsible-playbook --list-tasks play.yml').status).toBe(0);
});

test('in a dynamic include, it is reported when that is reached', () => {
  const { run } = project({
    'more.yml': '- acme.tools.thing:',
    'play.yml': play('- ping:\n- include_tasks: more.yml'),
  });

  const { stdout, stderr, status } = run();

  expect(stdout).toContain('ok: [a]');
  expect(stderr).toContain('collection install acme.tools');
  expect(status).toBe(4);
});

test('a Python filter says that it needs Ansible', () => {
  const { run } = project({ 'play.yml': play('- debug: msg="{{ 1 | acme.tools.thing }}"') });

  expect(run().output).toContain('A Python filter needs Ansible');
});

test('a run that needs no Python starts none', () => {
  const { run } = project({
    python: '#!/bin/sh\ntouch started\n',
    'library/unused.py': PYTHON_MODULE,
    'filter_plugins/unused.py': "class FilterModule:\n    def filters(self):\n        return {'unused': str}\n",
    'play.yml': play('- debug: msg="{{ 1 | string }}"'),
    'other.yml': play('- unused:'),
  });

  expect(run('TSIBLE_BRIDGE=./python tsible-playbook play.yml && ! test -e started').status).toBe(0);
  expect(run('TSIBLE_BRIDGE=./python tsible-playbook other.yml; test -e started').status).toBe(0);
});

test('a binary module is run with a file of JSON', () => {
  const { run } = project({ 'play.yml': play('- {echo_args: word=é, register: r}\n- debug: msg="got {{ r.word }}"') });

  const { stdout } = run('mkdir library; cp /bin/cat library/echo_args; tsible-playbook play.yml');

  expect(stdout).toContain('got é');
});

test("without Ansible, the project's own filter is not replaced by tsible's of the same name", () => {
  const { run } = project({
    'filter_plugins/own.py': "class FilterModule:\n    def filters(self):\n        return {'upper': str.lower}\n",
    'play.yml': play('- debug: msg="{{ \'a\' | upper }}"'),
  });

  expect(run()).toMatchObject({ status: 2, output: expect.stringContaining('A Python filter needs Ansible') });
  expect(run('tsible-playbook play.yml --preflight').status).toBe(4);
});
