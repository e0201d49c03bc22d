import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { installRequirements } from 'tsible';
import { expect, onTestFinished, test } from 'vitest';
import { archive, collectionArchive, roleArchive, startGalaxy } from '../support/galaxy.js';
import { play, project } from '../support/project.js';

const CONTENT = {
  roles: {
    'acme.web': { '1.9': '{}', '1.1': '{}', '1.10': 'dependencies: [common, {role: acme.base, port: 80}]' },
    'acme.base': { 'v2.0.0': '{}' },
  },
  collections: {
    'acme.app': { '1.0.0': { 'acme.lib': '<2' }, '3.0.0-rc1': {}, '2.0.0': { 'acme.lib': '>=2.0.0' } },
    'acme.lib': { '1.2.0': {}, '2.0.0': {}, '1.10.0': {}, '1.9.0': {}, '2.1.0': {} },
  },
};

async function setUp(files = {}, content = CONTENT) {
  const galaxy = await startGalaxy(content);
  const made = project(files);
  const warnings = [];
  const onEvent = (event) => warnings.push(event.message);
  const env = { ...made.env, ANSIBLE_GALAXY_SERVER: galaxy.url };
  const install = async (options) =>
    (await installRequirements({ cwd: made.folder, env, onEvent, ...options })).map(
      ({ name, version, changed }) => `${changed ? '+' : '='}${name} ${version}`,
    );
  return { ...made, galaxy, env, install, warnings, list: (path) => readdirSync(join(made.folder, path)) };
}

test('a file of requirements is installed with its dependencies where a playbook finds them, and only once', async () => {
  const { install, run, galaxy } = await setUp({
    'requirements.yml': '\ufeffroles:\r\n- name: acme.web\r\n  version: 1.10\r\ncollections:\r\n- acme.app',
    'play.yml': play('- import_role: name=acme.base\n- import_role: name=acme.lib.hello'),
  });

  expect(await install({ requirements: 'requirements.yml' })).toEqual([
    '+acme.web 1.10',
    '+acme.base v2.0.0',
    '+acme.app 2.0.0',
    '+acme.lib 2.1.0',
  ]);
  expect(run().stdout).toMatch(/role v2\.0\.0[\s\S]*acme\.lib 2\.1\.0/);
  galaxy.requests.length = 0;
  expect(await install({ requirements: 'requirements.yml' })).toEqual([
    '=acme.web 1.10',
    '=acme.base v2.0.0',
    '=acme.app 2.0.0',
    '=acme.lib 2.1.0',
  ]);
  expect(galaxy.requests).toEqual([]);
});

test.each([
  [{ roles: ['acme.web'], skipDependencies: true }, ['+acme.web 1.10']],
  [{ roles: ['acme.web,1.9,site'] }, ['+site 1.9']],
  [{ collections: ['acme.lib:>=1.2,<2.0.0,!=1.10.0'] }, ['+acme.lib 1.9.0']],
  [{ collections: ['acme.app', 'acme.lib<2'] }, ['+acme.app 1.0.0', '+acme.lib 1.10.0']],
  [{ collections: ['acme.lib', 'acme.app:1.0.0'] }, ['+acme.lib 1.10.0', '+acme.app 1.0.0']],
  [{ collections: ['acme.app'], skipDependencies: true }, ['+acme.app 2.0.0']],
  [{ collections: ['acme.app'], allowPrereleases: true }, ['+acme.app 3.0.0-rc1']],
  [{ collections: ['acme.app:==3.0.0-rc1'] }, ['+acme.app 3.0.0-rc1']],
])('%j gives %j', async (options, expected) => {
  expect(await (await setUp()).install(options)).toEqual(expected);
});

test('what is installed is replaced only by force, an upgrade, or a range that it does not meet', async () => {
  const { install, warnings } = await setUp();
  await install({ roles: ['acme.web,1.9'], collections: ['acme.app', 'acme.lib:2.0.0'] });

  expect(await install({ roles: ['acme.web,1.1'] })).toEqual(['=acme.web 1.9']);
  expect(warnings).toEqual(['The role acme.web stays at 1.9, not 1.1. --force replaces it.']);
  expect(await install({ roles: ['acme.web,1.1'], collections: ['acme.app'], force: true })).toEqual([
    '+acme.web 1.1',
    '+acme.app 2.0.0',
    '=acme.lib 2.0.0',
  ]);
  expect(await install({ collections: ['acme.app'], upgrade: true })).toEqual(['=acme.app 2.0.0', '+acme.lib 2.1.0']);
  expect(await install({ collections: ['acme.app'], forceDependencies: true })).toEqual([
    '+acme.app 2.0.0',
    '+acme.lib 2.1.0',
  ]);
  expect(await install({ collections: ['acme.lib:<2'] })).toEqual(['+acme.lib 1.10.0']);
});

test.each([
  ['collections: [acme.app:2.0.0, acme.lib:1.2.0]', 'acme.lib is 1.2.0 and >=2.0.0 (for acme.app 2.0.0)'],
  ['collections: [acme.none]', 'No release of the collection acme.none'],
  ['collections: [{name: acme.app, version: latest}]', "'latest' is not a version"],
  ['collections: [{name: acme.app, verison: 1.0.0}]', "'verison' is unknown"],
  ['collections: [acme]', 'not the name of a collection'],
  ['roles: [acme.none]', 'The role acme.none is not on'],
  ['roles: [{src: acme.web, version: "7"}]', 'has no version 7'],
  ['roles: [{src: acme.web, name: ../out}]', "cannot be the name of a role's folder"],
  ['roles: [{src: somewhere, scm: hg}]', "'hg' is not implemented"],
  ['roles: acme.web', "'roles' must be a list"],
])('%s is refused, with its line', async (text, message) => {
  const { install } = await setUp({ 'r.yml': `---\n${text}\n` });

  await expect(install({ requirements: 'r.yml' })).rejects.toMatchObject({
    message: expect.stringContaining(message),
    position: { line: 2 },
  });
});

test('a wrong checksum leaves everything as it was, also what had been fetched before it', async () => {
  const { install, galaxy, read, list } = await setUp();
  await install({ roles: ['acme.web,1.9'], collections: ['acme.lib:1.2.0'] });
  galaxy.files.set('/acme.lib-2.1.0.tar.gz', collectionArchive('acme.lib', '2.1.0', {}, { extra: '' }));

  const failing = install({ roles: ['acme.web,1.1'], collections: ['acme.lib'], force: true });

  await expect(failing).rejects.toMatchObject({ code: 'checksum-mismatch' });
  expect(read('.ansible/roles/acme.web/tasks/main.yml')).toContain('role 1.9');
  expect(await install({ collections: ['acme.lib'] })).toEqual(['=acme.lib 1.2.0']);
  expect([list('.ansible/roles'), list('.ansible/collections')]).toEqual([['acme.web'], ['ansible_collections']]);
});

test('if one cannot be put in place, those before it are taken back', async () => {
  const { install, read } = await setUp({ '.ansible/collections/ansible_collections/acme': 'a file' });
  await install({ roles: ['acme.web,1.9'] });

  await expect(install({ roles: ['acme.web,1.1'], collections: ['acme.lib'], force: true })).rejects.toMatchObject({
    code: 'file-unwritable',
  });
  expect(read('.ansible/roles/acme.web/tasks/main.yml')).toContain('role 1.9');
});

test("force does not replace a folder of the user's own", async () => {
  const { install, read } = await setUp({ '.ansible/roles/acme.base/notes': 'mine' });

  await expect(install({ roles: ['acme.base'], force: true })).rejects.toMatchObject({ code: 'galaxy-occupied' });
  expect(read('.ansible/roles/acme.base/notes')).toBe('mine');
});

test.each([
  ['a path upwards', () => roleArchive('1', '{}', { '../../../../escaped': 'x' })],
  ['an absolute path', (folder) => roleArchive('1', '{}', { [`${folder}/escaped`]: 'x' })],
  [
    'a file behind a link',
    (folder) =>
      roleArchive('1', '{}', { 'repo/out': { type: 'SymbolicLink', linkpath: folder }, 'repo/out/escaped': 'x' }),
  ],
  ['a link out', () => roleArchive('1', '{}', { 'repo/out': { type: 'SymbolicLink', linkpath: '../other' } })],
  ['a hard link out', () => roleArchive('1', '{}', { 'repo/out': { type: 'Link', linkpath: '../../../../hosts' } })],
  ['half of its bytes', () => roleArchive('1').subarray(0, 90)],
  ['no archive in it', () => 'Not found'],
])('an archive with %s is refused', async (_, make) => {
  const { install, folder, list } = await setUp();
  writeFileSync(join(folder, 'bad.tar.gz'), make(folder));

  await expect(install({ roles: ['bad.tar.gz'] })).rejects.toMatchObject({ code: 'archive-invalid' });
  expect([existsSync(join(folder, 'escaped')), list('.ansible/roles')]).toEqual([false, []]);
});

test('archives come from a path or an address, and are checked against their own manifest', async () => {
  const { install, galaxy, folder } = await setUp({
    'flat.tar.gz': archive({
      'meta/main.yml': '',
      'files/tool': { mode: 0o4777 },
      'files/same': { type: 'SymbolicLink', linkpath: 'tool' },
    }),
    'own.tar.gz': collectionArchive('my.own', '0.1.0', { 'acme.lib': '1.2.0' }),
    'bad.tar.gz': collectionArchive('my.bad', '0.1.0', {}, { 'roles/hello/tasks/main.yml': 'changed' }),
  });
  const roles = ['flat.tar.gz', `${galaxy.store.url}/acme.web-1.9.tar.gz,,web`];

  expect(await install({ roles, collections: ['own.tar.gz'] })).toEqual([
    '+flat null',
    '+web null',
    '+my.own 0.1.0',
    '+acme.lib 1.2.0',
  ]);
  expect(statSync(join(folder, '.ansible/roles/flat/files/same')).mode & 0o7022).toBe(0);
  await expect(install({ collections: ['bad.tar.gz'] })).rejects.toMatchObject({ code: 'checksum-mismatch' });
});

test('servers are tried in order, and a token goes only to its own', async () => {
  const own = await startGalaxy({ collections: { 'my.own': { '1.0.0': { 'acme.lib': '*' } } }, token: 'hunter2' });
  const { install, galaxy, folder } = await setUp();
  const sections = `[galaxy_server.own]\nurl = ${own.url}/api\ntoken = hunter2\n[galaxy_server.open]\nurl = ${galaxy.url}`;
  writeFileSync(join(folder, 'ansible.cfg'), `[galaxy]\nserver_list = own, open\n${sections}\n`);

  expect(await install({ collections: ['my.own'] })).toEqual(['+my.own 1.0.0', '+acme.lib 2.1.0']);
  expect(own.store.requests).toHaveLength(1);
  expect([...own.store.requests, ...galaxy.requests].filter(({ authorization }) => authorization)).toEqual([]);
});

test('a token from the caller does not go to a server that the file names', async () => {
  const other = await startGalaxy(CONTENT);
  const { install } = await setUp({ 'r.yml': `collections: [{name: acme.lib, source: "${other.url}"}]` });

  expect(await install({ requirements: 'r.yml', token: 'hunter2' })).toEqual(['+acme.lib 2.1.0']);
  expect(new Set(other.requests.map(({ authorization }) => authorization))).toEqual(new Set([undefined]));
});

test('no token or password is printed', async () => {
  const guarded = await startGalaxy({ token: 'right' });
  const address = guarded.store.url.replace('//', '//me:hunter3@');
  const { runAsync } = await setUp({ 'r.yml': `- src: ${address}/none.tar.gz?key=hunter4\n` });

  const refused = await runAsync(`tsible-galaxy collection install -vvv -s ${guarded.url} --token hunter2 acme.lib`);
  const missing = await runAsync('tsible-galaxy install -r r.yml');

  expect([refused.stderr, missing.stderr]).toEqual([
    expect.stringContaining('401'),
    expect.stringContaining('does not exist'),
  ]);
  expect(refused.output + missing.output).not.toContain('hunter');
});

test('the command installs one kind into the folder of -p, and says what it leaves out', async () => {
  const { runAsync, galaxy } = await setUp({ 'r.yml': 'roles: [acme.base]\ncollections: [acme.lib]' });

  const roles = await runAsync(`tsible-galaxy install -r r.yml -p roles -s ${galaxy.url}`);
  const collections = await runAsync(`tsible-galaxy collection install acme.lib -p here -s ${galaxy.url}`);

  expect(roles).toMatchObject({
    status: 0,
    stdout: 'Installed the role acme.base v2.0.0 in roles/acme.base\n',
    stderr: expect.stringContaining('collections in r.yml are not installed'),
  });
  expect(collections.stdout).toBe('Installed the collection acme.lib 2.1.0 in here/ansible_collections/acme/lib\n');
  expect((await runAsync('tsible-galaxy role remove x')).stderr).toContain("'remove' is unknown or not implemented");
});

test('a server is trusted through SSL_CERT_FILE, and is asked again when it limits the rate', async () => {
  const { install, env, folder } = await setUp();
  const options =
    '-x509 -newkey ed25519 -nodes -subj /CN=own -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert';
  execFileSync('openssl', ['req', ...options.split(' ')], { cwd: folder, stdio: 'ignore' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)));
  const statuses = [429, 200];
  const server = createServer({ key, cert }, (_, response) =>
    response.writeHead(statuses.shift(), { 'retry-after': '0' }).end(collectionArchive('acme.own', '1.0.0', {})),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const collections = [`https://127.0.0.1:${server.address().port}/own.tar.gz`];

  await expect(install({ collections })).rejects.toThrow('self-signed certificate');
  expect(await install({ collections, env: { ...env, SSL_CERT_FILE: join(folder, 'cert') } })).toEqual([
    '+acme.own 1.0.0',
  ]);
});

test('the token file serves the chosen server, and a keyring for signatures is refused', async () => {
  const { install, env } = await setUp(
    { '.ansible/galaxy_token': 'token: hunter2\n' },
    { ...CONTENT, token: 'hunter2' },
  );
  const collections = ['acme.lib'];

  await expect(install({ collections, env: { ...env, ANSIBLE_GALAXY_GPG_KEYRING: 'keys.kbx' } })).rejects.toThrow(
    'gpg_keyring',
  );
  expect(await install({ collections })).toEqual(['+acme.lib 2.1.0']);
});

async function faultyServer(answer) {
  const server = createHttpServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test('a server that is down is skipped with one warning, and is the error if no other has the item', async () => {
  const { install, galaxy, folder, warnings } = await setUp();
  const down = await faultyServer((_, response) => response.writeHead(503, { 'retry-after': '0' }).end());
  const sections = `[galaxy_server.own]\nurl = ${down}\n[galaxy_server.open]\nurl = ${galaxy.url}`;
  writeFileSync(join(folder, 'ansible.cfg'), `[galaxy]\nserver_list = own, open\n${sections}\n`);

  expect(await install({ roles: ['acme.base'], collections: ['acme.lib'] })).toEqual([
    '+acme.base v2.0.0',
    '+acme.lib 2.1.0',
  ]);
  expect(warnings).toEqual([expect.stringMatching(/skipped.*503/)]);
  await expect(install({ collections: ['acme.private'] })).rejects.toThrow('503');
});

test.each([
  [401, '401'],
  [403, '403'],
  [200, 'not a Galaxy server'],
])('a login that is answered with %i is final, and the next server is not asked', async (status, message) => {
  const { install, galaxy, folder } = await setUp();
  const own = await faultyServer((_, response) => response.writeHead(status).end('<html>Log in'));
  const sections = `[galaxy_server.own]\nurl = ${own}\ntoken = wrong\n[galaxy_server.open]\nurl = ${galaxy.url}`;
  writeFileSync(join(folder, 'ansible.cfg'), `[galaxy]\nserver_list = own, open\n${sections}\n`);

  await expect(install({ collections: ['acme.lib'] })).rejects.toThrow(message);
  await expect(install({ roles: ['acme.base'] })).rejects.toThrow(message);
  expect(galaxy.requests).toEqual([]);
});

test('a server that refuses the connection is skipped', async () => {
  const { install, galaxy, folder } = await setUp();
  const closed = createHttpServer();
  await once(closed.listen(0, '127.0.0.1'), 'listening');
  const sections = `[galaxy_server.own]\nurl = http://127.0.0.1:${closed.address().port}\n[galaxy_server.open]\nurl = ${galaxy.url}`;
  await once(closed.close(), 'close');
  writeFileSync(join(folder, 'ansible.cfg'), `[galaxy]\nserver_list = own, open\n${sections}\n`);

  expect(await install({ collections: ['acme.lib'] })).toEqual(['+acme.lib 2.1.0']);
});

test('a request is repeated after a bad gateway and after a dropped connection', async () => {
  const { install } = await setUp();
  const answers = [
    (response) => response.destroy(),
    (response) => response.writeHead(502, { 'retry-after': '0' }).end(),
    (response) => response.end(collectionArchive('acme.own', '1.0.0')),
  ];
  const url = await faultyServer((_, response) => answers.shift()(response));

  expect(await install({ collections: [`${url}/own.tar.gz`] })).toEqual(['+acme.own 1.0.0']);
});

test('offline, no server is asked', async () => {
  const { install, galaxy } = await setUp();

  await expect(install({ collections: ['acme.lib'], offline: true })).rejects.toThrow('No release');
  expect(galaxy.requests).toEqual([]);
});
