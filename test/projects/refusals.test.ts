// Plugins and settings that could change a result, and that tsible cannot honour without the bridge.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listPlaybook, preflight, runPlaybook } from 'tsible';
import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

const VARS_PLUGIN = 'class VarsModule(BaseVarsPlugin):\n    pass\n';
const CALLBACK = 'class CallbackModule(CallbackBase):\n    pass\n';
const playWith = (more = '') =>
  `- hosts: all\n  gather_facts: false\n  tasks:\n    - file: {path: ran, state: touch}\n${more}`;

function setUp(files, env = {}) {
  const made = project({ 'play.yml': playWith(), 'roles/web/tasks/main.yml': '[]', ...files });
  const warnings = [];
  const options = {
    cwd: made.folder,
    env: { ...made.env, ...env },
    inventory: 'hosts',
    playbook: 'play.yml',
    onEvent: (event) => event.type === 'warning' && warnings.push(event.message),
  };
  return { options, warnings, hasRun: () => existsSync(join(made.folder, 'ran')) };
}

const inRole = (tasks) => ({ 'roles/web/vars_plugins/safe.py': VARS_PLUGIN, 'play.yml': playWith(tasks) });

test.each([
  ["vars plugin 'safe'", 'beside the playbook', { 'vars_plugins/safe.py': VARS_PLUGIN }, {}],
  ["vars plugin 'safe'", 'in a role', inRole('  roles: [web]'), {}],
  [
    "vars plugin 'safe'",
    'in a role that an included file includes',
    { ...inRole('    - include_tasks: more.yml'), 'more.yml': '- include_role: name=web' },
    {},
  ],
  [
    "vars plugin 'safe'",
    'beside an imported playbook',
    {
      'play.yml': playWith('- import_playbook: sub/in.yml'),
      'sub/in.yml': '[{hosts: all}]',
      'sub/vars_plugins/safe.py': VARS_PLUGIN,
    },
    {},
  ],
  ["vars plugin 'safe'", 'on the path', { 'shared/a/safe.py': VARS_PLUGIN }, { ANSIBLE_VARS_PLUGINS: 'shared' }],
  ["vars plugin 'safe'", 'under the home', { 'own/plugins/vars/safe.py': VARS_PLUGIN }, { ANSIBLE_HOME: 'own' }],
  [
    'community.sops.sops',
    'by name',
    { 'ansible.cfg': '[defaults]\nvars_plugins_enabled = host_group_vars,community.sops.sops' },
    {},
  ],
  ["callback plugin 'audit'", 'on the path', { 'shared/audit.py': CALLBACK }, { ANSIBLE_CALLBACK_PLUGINS: 'shared' }],
  ["connection plugin 'ssh'", 'on the path', { 'shared/ssh.py': '' }, { ANSIBLE_CONNECTION_PLUGINS: 'shared' }],
  ["become plugin 'sudo'", 'beside the playbook', { 'become_plugins/sudo.py': '' }, {}],
  [
    "connection plugin 'community.general.lxd'",
    'of one host, in host_vars',
    { 'host_vars/b.yml': 'ansible_connection: community.general.lxd' },
    {},
  ],
  [
    "become plugin 'pbrun'",
    'of a later play',
    {
      'play.yml': playWith(
        '- {hosts: b, gather_facts: false, become: true, become_user: x, become_method: pbrun, tasks: [ping: ]}',
      ),
    },
    {},
  ],
  [
    "connection plugin 'lxd'",
    'of a later task',
    { 'play.yml': playWith('    - {ping: , vars: {ansible_connection: lxd}}') },
    {},
  ],
  [
    "become plugin 'pbrun'",
    'of a later block',
    { 'play.yml': playWith('    - {block: [ping: ], become: true, become_user: x, become_method: pbrun}') },
    {},
  ],
  ["cache plugin 'redis'", 'in ansible.cfg', { 'ansible.cfg': '[defaults]\nfact_caching = redis' }, {}],
  ['plugin_filters_cfg', 'in ansible.cfg', { 'ansible.cfg': '[defaults]\nplugin_filters_cfg = filters.yml' }, {}],
  ['ANSIBLE_EXECUTABLE', 'with arguments', {}, { ANSIBLE_EXECUTABLE: '/bin/bash -l' }],
])('%s %s stops the run before its first task, and preflight says so', async (name, _where, files, env) => {
  const { options, hasRun } = setUp(files, env);

  const error = await runPlaybook(options).result.catch((thrown) => thrown);
  const { findings } = await preflight(options);

  expect([error.exitCode === 0, error.message, hasRun()]).toEqual([false, expect.stringContaining(name), false]);
  expect(findings).toMatchObject([{ severity: 'error', message: error.message }]);
});

test('a role that only a run can name stops it when it is reached, and no rescue hides that', async () => {
  const tasks = `    - {command: echo web, register: r}\n    - {block: [include_role: {name: "{{ r.stdout }}"}], rescue: [ping: {}]}`;
  await expect(runPlaybook(setUp(inRole(tasks)).options).result).rejects.toThrow("vars plugin 'safe'");
});

test('plugins that Ansible would not run, and default values, stop nothing', async () => {
  const files = {
    ...inRole('    - include_tasks: more.yml'),
    'more.yml': '[]',
    'vars_plugins/optional.py': `${VARS_PLUGIN}    REQUIRES_ENABLED = True\n`,
    'vars_plugins/helpers.py': 'def helper(): pass\n',
    'shared/optional.py': `${CALLBACK}    CALLBACK_NEEDS_ENABLED = True\n`,
    'connection_plugins/chroot.py': '',
    'callback_plugins/audit.py': CALLBACK,
  };
  const env = {
    ANSIBLE_CALLBACK_PLUGINS: 'shared',
    ANSIBLE_ENABLE_TASK_DEBUGGER: 'no',
    ANSIBLE_VARS_ENABLED: 'host_group_vars',
  };
  const { options, warnings } = setUp(files, env);

  expect(await runPlaybook(options).result).toMatchObject({ exitCode: 0 });
  expect(warnings).toEqual([expect.stringMatching(/callback plugin 'audit'.*is not run/)]);
});

test('a connection plugin that no task uses stops nothing', async () => {
  const tasks = '[{debug: }, {ping: , delegate_to: a}, {ping: , when: false}]';
  const { options } = setUp({
    hosts: 'a ansible_connection=local\nb ansible_connection=winrm',
    'play.yml': `${play('- ping:')}- {hosts: b, gather_facts: false, tasks: ${tasks}}`,
  });
  expect(await runPlaybook(options).result).toMatchObject({ exitCode: 0 });
});

test('a listing only warns', async () => {
  const { options, warnings } = setUp({ 'vars_plugins/safe.py': VARS_PLUGIN });
  await listPlaybook(options);
  expect(warnings).toEqual([expect.stringContaining("vars plugin 'safe'")]);
});
