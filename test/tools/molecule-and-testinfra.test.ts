import { expect, test } from 'vitest';
import { startGalaxy } from '../support/galaxy.js';
import { project } from '../support/project.js';
import { commandsOf, librariesOf } from '../support/tools.js';

const MOLECULE_BIN = commandsOf('molecule-25.12.0');
const RIGHT = "- copy: {dest: \"{{ lookup('env', 'HOME') }}/message\", content: welcome}";
const SCENARIO = `
driver:
  name: default
  options: {managed: false, ansible_connection_options: {ansible_connection: local}}
platforms: [name: box]
`;

/** Runs Molecule's default sequence. The bridge is off, so no part of the work can be Ansible's. */
async function moleculeTest(tasks) {
  const galaxy = await startGalaxy({ collections: { 'acme.lib': { '1.0.0': {} } } });
  const { runAsync, env } = project({
    'motd/meta/main.yml': 'galaxy_info: {author: acme, namespace: acme, role_name: motd}',
    'motd/tasks/main.yml': tasks,
    'motd/molecule/default/molecule.yml': SCENARIO,
    'motd/molecule/default/collections.yml': 'collections: [acme.lib]',
    'motd/molecule/default/converge.yml': '- {hosts: all, gather_facts: false, roles: [acme.motd, acme.lib.hello]}',
    'motd/molecule/default/verify.yml': '- {hosts: all, gather_facts: false, tasks: [command: grep welcome ~/message]}',
  });
  Object.assign(env, { ANSIBLE_GALAXY_SERVER: galaxy.url, ANSIBLE_INVENTORY: undefined, LANG: 'C.UTF-8' });
  return runAsync(`eval "$(tsible-link bin)" && cd motd && ${MOLECULE_BIN}/molecule test </dev/null`);
}

test('molecule test installs the dependencies, and passes on a right role', async () => {
  expect(await moleculeTest(RIGHT)).toMatchObject({
    status: 0,
    output: expect.stringMatching(/acme\.lib 1\.0\.0[\s\S]*verify.*Successful/),
  });
});

test.each([
  ['wrong', RIGHT.replace('welcome', 'go away'), /verify.*Failed/],
  ['not idempotent', `${RIGHT}\n- {name: Always, command: 'true'}`, /Idempotence test failed[\s\S]*Always/],
])('molecule test fails on a role that is %s', async (_, tasks, complaint) => {
  const { status, output } = await moleculeTest(tasks);

  expect([status > 0, output]).toEqual([true, expect.stringMatching(complaint)]);
});

test('testinfra reads variables, runs modules, and raises an error for one that was skipped', () => {
  const { run } = project({
    hosts: 'box ansible_connection=local port=80',
    'check.py': `import sys
sys.path.insert(0, '${librariesOf('testinfra-7.0.1')}')
import testinfra
host = testinfra.get_host('ansible://box?ansible_inventory=hosts')
print(host.ansible.get_variables()['port'], host.file('hosts').exists, host.ansible('command', 'echo alive', check=False)['stdout'])
try:
    host.ansible('command', '/bin/false')
except host.ansible.AnsibleException:
    print('raised')
`,
  });

  expect(run('eval "$(tsible-link bin)" && /usr/bin/python3 check.py')).toMatchObject({
    stdout: '80 True alive\nraised\n',
  });
});
