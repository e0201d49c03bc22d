// The commands that tools and authors call around a playbook run.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from 'tsible';
import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

test("a folder of links answers under Ansible's names, and the bridge does not take it for Ansible", () => {
  const { run } = project({ 'play.yml': play('- community.mysql.mysql_db: {name: a}') });
  const linked = (command) => run(`eval "$(tsible-link bin)" && ${command}`);

  expect(linked('ansible --version').stdout).toMatch(/^ansible \[core 2\.20\.3\]\n {2}config file = None\n/);
  expect(JSON.parse(linked('ansible-doc --json -l -t filter').stdout)).toHaveProperty(['ansible.builtin.b64encode']);
  expect(JSON.parse(linked('ansible-doc --json group').stdout).group.doc.options.name).toMatchObject({
    required: true,
    type: 'str',
  });
  expect(linked('TSIBLE_BRIDGE=bin ansible-playbook play.yml').stderr).toContain("neither Ansible's ansible-playbook");
});

test('tsible-link replaces no other command', () => {
  const { run, read, folder } = project({ 'bin/ansible-vault': 'mine' });

  expect(run('tsible-link bin')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('bin/ansible-vault exists'),
  });
  expect([read('bin/ansible-vault'), existsSync(join(folder, 'bin/ansible'))]).toEqual(['mine', false]);
});

test('tsible-config shows each value with its source, and masks passwords', () => {
  const { run } = project({ 'ansible.cfg': '[defaults]\nforks = 17\n' });

  expect(run('ANSIBLE_BECOME_PASS=hunter2 tsible-config dump --only-changed -t all').stdout.split('\n')).toEqual(
    [
      'CONFIG_FILE() = ansible.cfg',
      'DEFAULT_FORKS(ansible.cfg) = 17',
      "DEFAULT_HOST_LIST(env: ANSIBLE_INVENTORY) = ['hosts']",
      'BRIDGE(env: TSIBLE_BRIDGE) = off',
      'GALAXY_SERVER(env: ANSIBLE_GALAXY_SERVER) = none',
      'become_pass(env: ANSIBLE_BECOME_PASS) = ********',
    ]
      .sort()
      .concat(''),
  );
  expect(JSON.parse(run('tsible-config list -f json').stdout).DEFAULT_FORKS).toMatchObject({
    default: 5,
    env: [{ name: 'ANSIBLE_FORKS' }],
    ini: [{ key: 'forks', section: 'defaults' }],
  });
  expect(run('tsible-config view').stdout).toBe('[defaults]\nforks = 17\n');
});

test("the default Galaxy server is Ansible's", () => {
  const { folder, env } = project({});

  expect(readSettings({ cwd: folder, env: { HOME: env.HOME } }).get('galaxy.server')).toBe(
    'https://galaxy.ansible.com',
  );
});

test('a collection is started, built, installed, listed and used, and nothing is replaced unasked', () => {
  const { run } = project({ 'play.yml': play('- import_role: name=acme.tools.hello') });

  const made = run(`set -e
    tsible-galaxy collection init acme.tools
    tsible-galaxy role init --init-path acme/tools/roles hello
    echo '- debug: msg=packed' > acme/tools/roles/hello/tasks/main.yml
    cd acme/tools; tsible-galaxy collection build; tsible-galaxy collection build --force; cd ../..
    tsible-galaxy collection install --offline acme/tools/acme-tools-1.0.0.tar.gz`);

  expect(made).toMatchObject({ status: 0, stderr: '' });
  expect(run('tar tf acme/tools/*.tar.gz').stdout).not.toContain('.tar.gz');
  expect(run().stdout).toContain('"msg": "packed"');
  expect(JSON.parse(run('tsible-galaxy collection list --format=json').stdout)).toEqual({
    '.ansible/collections/ansible_collections': { 'acme.tools': { version: '1.0.0' } },
  });
  expect(run('tsible-galaxy role list -p acme/tools/roles').stdout).toBe(
    '# acme/tools/roles\n- hello, (unknown version)\n',
  );
  expect(run('tsible-galaxy collection init acme.tools').stderr).toContain('acme/tools exists already');
  expect(run('tsible-galaxy collection build acme/tools --output-path acme/tools').stderr).toContain('exists already');
});

test("tsible-pull runs a checkout's playbook on this machine alone, with -o only after a new commit", () => {
  const { run, read, folder } = project({
    'origin/hosts': 'localhost\nother\n',
    'origin/local.yml':
      '- {hosts: all, gather_facts: false, tasks: [shell: "echo {{ word }} {{ inventory_hostname }} >> ../runs"]}',
    'word.yml': 'word: ran',
  });
  const commit =
    'git -C origin add . && git -C origin -c user.name=ops -c user.email=ops@example.org commit -qm next --allow-empty';
  const pull = `tsible-pull -U file://${folder}/origin -d checkout -e @word.yml -o`;

  expect(run(`git init -q origin && ${commit} && ${pull} && ${pull}`).stdout).toMatch(/has not changed, quitting\.\n$/);
  expect(run(`${commit} && ${pull} --purge`).status).toBe(0);
  expect([read('runs'), existsSync(join(folder, 'checkout'))]).toEqual(['ran localhost\nran localhost\n', false]);
  expect(run('tsible-pull -U missing -d checkout').status).toBe(2);
});

test('--tree writes no file for a skipped task, which is how testinfra knows of it', () => {
  expect(
    project({}).run(
      'tsible a --check --tree out -a /bin/false >/dev/null; tsible a -m ping --tree ran >/dev/null; ls out/* ran/*',
    ).stdout,
  ).toBe('ran/a\n');
});

test("a role of a collection beside the bridge's Ansible is found, unless collections_scan_sys_path is off", () => {
  const packages = 'venv/lib/python3.12/site-packages';
  const { run } = project({
    'venv/bin/python': '',
    [`${packages}/ansible/release.py`]: "__version__ = '2.20.3'\n",
    [`${packages}/ansible_collections/acme/tools/roles/hello/tasks/main.yml`]: '- debug: msg=bundled',
    'play.yml': play('- import_role: name=acme.tools.hello'),
  });
  const command = 'TSIBLE_BRIDGE=venv/bin/python tsible-playbook play.yml';

  expect(run(`chmod +x venv/bin/python; ${command}`).stdout).toContain('"msg": "bundled"');
  expect(run(`ANSIBLE_COLLECTIONS_SCAN_SYS_PATH=0 ${command}`).stderr).toContain('acme.tools.hello');
});

test.each([
  'ANSIBLE_PARAMIKO_REMOTE_USER=deploy tsible all -i unused, -c paramiko -m ping -e ansible_ssh_executable=false',
  'tsible all -i unused, -c paramiko -m ping -e ansible_paramiko_user=deploy -e ansible_ssh_executable=false',
])("an option of paramiko's own is refused: %s", (command) => {
  expect(project({}).run(command).output).toMatch(/paramiko_(?:remote_)?user.* is not implemented/i);
});
