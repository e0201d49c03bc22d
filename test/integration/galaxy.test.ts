// Sources in real git, and what real Ansible makes of the result.
import { expect, test } from 'vitest';
import { ANSIBLE_BIN } from '../support/ansible.js';
import { startGalaxy } from '../support/galaxy.js';
import { play, project } from '../support/project.js';

const COMMIT = 'git add -A && git -c user.name=a -c user.email=a@example.org commit -qm change';

test('Ansible lists, verifies and runs what was installed from a server and from git', async () => {
  const galaxy = await startGalaxy({
    roles: { 'acme.web': { '1.0': 'dependencies: []' } },
    collections: { 'acme.lib': { '1.2.0': {} } },
  });
  const { run, runAsync, folder } = project({
    'role/meta/main.yml': 'dependencies: [acme.web]',
    'role/tasks/main.yml': '- debug: msg="tagged role"',
    'mono/tools/galaxy.yml':
      'namespace: my\nname: tools\nversion: 0.3.0\nreadme: README.md\nauthors: [a]\ndependencies: {acme.lib: ">=1"}\nbuild_ignore: ["*.log"]',
    'mono/tools/roles/hi/tasks/main.yml': '- debug: msg="built collection"',
    'mono/tools/build.log': '',
    'r.yml': `roles: [{src: "git+file://HERE/role", version: v1, name: site}]\ncollections: [{name: "file://HERE/mono#/tools", type: git}]`,
    'play.yml': play('- import_role: name=site\n- import_role: name=my.tools.hi\n- import_role: name=acme.lib.hello'),
  });
  run(`sed -i 's|HERE|${folder}|' r.yml; (cd mono && git init -q && ${COMMIT})
    cd role && git init -q && ${COMMIT} && git tag v1 && echo '- fail:' > tasks/main.yml && ${COMMIT}`);

  const installed = await runAsync(`tsible-galaxy install -r r.yml -s ${galaxy.url}`);
  const ansible = (command) => run(`LC_ALL=C.UTF-8 ${ANSIBLE_BIN}/ansible-${command} </dev/null 2>&1 | cat`).stdout;

  expect(installed.status, installed.output).toBe(0);
  expect(ansible('galaxy role list').match(/^- .*/gm).sort()).toEqual(['- acme.web, 1.0', '- site, v1']);
  expect(ansible('galaxy collection list')).toMatch(/acme\.lib +1\.2\.0 *\nmy\.tools +0\.3\.0/);
  expect(ansible('galaxy collection verify --offline my.tools')).toContain('Successfully verified');
  expect(ansible('playbook play.yml')).toMatch(
    /role 1\.0[\s\S]*tagged role[\s\S]*built collection[\s\S]*acme\.lib 1\.2\.0/,
  );
  expect(run('find .ansible -name .git -o -name build.log').stdout).toBe('');
});

test('a commit that git does not know installs nothing', () => {
  const { run } = project({ 'role/meta/main.yml': '' });

  const { stderr, stdout } = run(
    `(cd role && git init -q && ${COMMIT}); tsible-galaxy install -p roles git+file://$PWD/role,v9; ls -A roles`,
  );

  expect([stderr, stdout]).toEqual([expect.stringContaining('Could not check out'), '']);
});
