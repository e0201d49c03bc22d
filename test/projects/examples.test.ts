import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { project } from '../support/project.js';
import { blocksOf, snippetsOf } from '../support/snippets.js';

const examples = fileURLToPath(new URL('../../examples', import.meta.url));

test('the deploy script shows the diff, deploys host by host, and then finds nothing to do', () => {
  const { run, read } = project({});
  const deploy = (version) => run(`node '${examples}/deploy/deploy.js' hosts '${version}'`);

  const first = deploy('{{ 1.2 }}');

  expect([first.status, first.stdout]).toEqual([
    0,
    expect.stringMatching(/\+\{\{ 1.2 }}\n[\s\S]*a \| Restarting with \{\{ 1.2 }}\n[\s\S]*b: Write/),
  ]);
  expect(read('tsible-example-b.version')).toBe('{{ 1.2 }}\n');
  expect(deploy('{{ 1.2 }}').stdout).toBe('Every host has {{ 1.2 }}.\n');
});

test('the custom module changes nothing in check mode, then sets its value once', () => {
  const { run, read } = project({});
  const changes = (flags) =>
    /changed=(\d)/.exec(run(`tsible-playbook -l a '${examples}/custom-module/site.yml' ${flags}`).stdout)[1];

  expect([changes('--check'), changes(''), changes('')]).toEqual(['1', '1', '0']);
  expect(read('tsible-example.gitconfig')).toContain('defaultBranch = main-line');
});

test("the service streams a run's events, and keeps the request's text as text", async () => {
  const { folder, env } = project({});
  const server = spawn(process.execPath, [`${examples}/service/server.js`, 'hosts', '0'], { cwd: folder, env });
  onTestFinished(() => server.kill());
  const [url] = /http:\S+/.exec(String(await once(server.stdout, 'data')));
  const post = (body) =>
    fetch(`${url}/runs`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
  const message = '{{ 6 * 7 }} $HOME; id';

  const lines = (await (await post(JSON.stringify({ message }))).text()).trimEnd().split('\n');

  const events = lines.map((line) => JSON.parse(line));
  expect(events.filter(({ type }) => type === 'output').map(({ text }) => text)).toEqual([
    `${message}\n`,
    `${message}\n`,
  ]);
  expect([events.at(-1).exitCode, (await post('{')).status]).toEqual([0, 400]);
});

test("the README's program runs", () => {
  const { run, folder } = project({
    'main.mjs': snippetsOf('README.md', 'js')[0],
    'inventory.ini': 'a ansible_connection=local\n',
    'site.yml': '- {hosts: all, gather_facts: false, tasks: [{copy: {content: x, dest: out}}]}\n',
  });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(join(examples, '..'), join(folder, 'node_modules/tsible'));

  expect(run('node main.mjs').output).toBe('a changed\ntrue\n');
});

test("the README's error is what its mistake prints", () => {
  const [shown] = snippetsOf('README.md', '');
  const { run } = project({
    'site.yml': '- hosts: a\n  gather_facts: false\n  tasks:\n  - file:\n      path: x\n      stat: directory\n',
  });

  expect(run('tsible-playbook site.yml').output).toContain(shown.replace('/srv/ops/', ''));
});

test('the steps of the migration guide check, do a dry run, and then change one host before the others', () => {
  const { run } = project({
    'inventory.ini': 'web1\nweb2\n[all:vars]\nansible_connection=local\n',
    'site.yml':
      "- {hosts: all, gather_facts: false, tasks: [{copy: {content: x, dest: '{{ inventory_hostname }}'}}]}\n",
  });
  const [, ...steps] = snippetsOf('docs/migrating.md', 'sh');

  const { status, stdout } = run(`set -e\n${steps.join('')}`);

  expect([status, stdout.match(/0 errors|changed=\d/g).join(' ')]).toEqual([
    0,
    '0 errors changed=1 changed=1 changed=1 changed=0 changed=1',
  ]);
});

// Whoever adds an example or a snippet also adds its test, and then names it here.
test('every example and snippet has a test', () => {
  const languagesIn = (page) => blocksOf(page).map(({ language }) => language || 'plain');
  const pages = [
    'README.md',
    'docs/migrating.md',
    'docs/roles.md',
    ...readdirSync(join(examples, '../roles')).map((role) => `roles/${role}/README.md`),
  ];

  expect(readdirSync(examples)).toEqual(['custom-module', 'deploy', 'service']);
  expect(readdirSync(join(examples, '../inventories'))).toEqual(['cluster', 'example']);
  expect(
    Object.fromEntries(pages.map((page) => [page, languagesIn(page)]).filter(([, found]) => found.length > 0)),
  ).toEqual({
    // start.test.ts, integration/package.test.ts, and this file.
    'README.md': ['sh', 'sh', 'plain', 'js'],
    // integration/package.test.ts, which runs the README's same install command, and this file.
    'docs/migrating.md': ['sh', 'sh', 'sh', 'sh'],
    // cluster/example.test.ts, and integration/cluster/role-safety.ts.
    'docs/roles.md': ['sh', 'yaml'],
    // integration/node-role.test.ts.
    'roles/node/README.md': ['yaml'],
    // integration/cluster/role-safety.ts.
    'roles/rbac/README.md': ['yaml', 'yaml'],
  });
});
