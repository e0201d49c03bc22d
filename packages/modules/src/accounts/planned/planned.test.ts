import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { allWritable, fakeHost, localHost, planFor, runModule } from '@tsible/core/testing';
import { afterAll, expect, test } from 'vitest';
import { getent } from '../getent.js';
import { group } from '../group.js';
import { authorizedKey } from '../ssh/authorized-key.js';
import { user } from '../user/user.js';

const root = realpathSync(mkdtempSync(`${tmpdir()}/planned-accounts-`));
const local = localHost();
afterAll(async () => {
  await local.close();
  rmSync(root, { recursive: true });
});

mkdirSync(`${root}/skel`);
mkdirSync(`${root}/ada`);
writeFileSync(`${root}/skel/.profile`, 'umask 027\n');
symlinkSync(`${root}/skel/.profile`, `${root}/skel/.bashrc`);

const DATABASES = {
  passwd: `root:x:0:0::/root:/bin/sh\nada:x:1000:50:Ada:${root}/ada:/bin/sh\n`,
  shadow: 'root:*:1::::::\nada:$6$a$b:1:0:90:7:::\n',
  group: 'root:x:0:\nstaff:x:50:\nweb:x:60:ada\n',
};
const line = (database, key) => DATABASES[database].match(new RegExp(`^${key}:.*\n`, 'm'))?.[0] ?? '';

/** What each script prints on a host that has the accounts above. Any other command fails the test. */
const SCRIPTS = {
  'read-user': (name) => [line('passwd', name), line('shadow', name), DATABASES.group, name === 'ada' ? 'yes' : '', ''],
  'read-group': (name) => [line('group', name)],
  'read-database': (database, all, key) => [all ? DATABASES[database] : line(database, key)],
  'read-tables': () => ['yes', DATABASES.passwd, DATABASES.group, DATABASES.shadow, '', ''],
  'process-owners': () => ['0\n1000\n'],
  'group-ids': () => [''],
  'account-names': () => ['', ''],
};

function realHost(identity) {
  const host = Object.assign(fakeHost({}, identity), { files: allWritable(local.files) });
  host.script = async ({ name }, args) => {
    host.roundTrips++;
    return { rc: 0, stdout: SCRIPTS[name](...args).join('\0'), stderr: '' };
  };
  return host;
}

/** A plan whose first task has written the tools' settings, so that this machine's do not count. */
async function startPlan({ loginDefs = '', defaults = '' } = {}) {
  const { machine, nextTask } = planFor(realHost());
  const write = (path, text, attributes = { mode: 0o644 }) =>
    nextTask().host.files.change([{ kind: 'install', path, content: Buffer.from(text), attributes }]);
  await nextTask().host.files.change([{ kind: 'make-folder', path: '/etc/default' }]);
  await write('/etc/login.defs', `USERGROUPS_ENAB yes\nMAIL_DIR ${root}\n${loginDefs}`);
  await write('/etc/default/useradd', `HOME=${root}\nSKEL=${root}/skel\nSHELL=/bin/dash\n${defaults}`);
  return {
    machine,
    nextTask,
    write,
    run: (module, params) => runModule(module, { host: nextTask().host, params }),
    planned: (kind, name) => machine.subjects.of(kind).get(name)?.after,
    file: (name) => machine.files.nodeAt(`${root}/${name}`),
  };
}

test('a new user gets the next id, a group of its own, and a home from the skeleton', async () => {
  const { run, planned, file } = await startPlan({ loginDefs: 'HOME_MODE 0750\nPASS_MAX_DAYS 60' });

  const result = await run(user, { name: 'bob', groups: 'web' });

  expect(result).toMatchObject({ changed: true, uid: 1001, group: 1001, home: `${root}/bob`, shell: '/bin/dash' });
  expect(planned('user', 'bob').shadow).toMatchObject({ hash: '!', max: 60 });
  expect(planned('group', 'bob')).toEqual({ gid: 1001, members: [] });
  expect(planned('group', 'web').members).toEqual(['ada', 'bob']);
  expect(file('bob').stat).toMatchObject({ kind: 'directory', mode: 0o750, owner: 'bob', group: 'bob' });
  expect(file('bob/.profile').content.bytes.toString()).toBe('umask 027\n');
  expect(file('bob/.bashrc').target).toBe(`${root}/bob/.profile`);
  expect(await run(user, { name: 'bob', groups: 'web' })).toMatchObject({ changed: false });
});

test('a system user does not age, and gets no mailbox', async () => {
  const { run, planned, file } = await startPlan({ loginDefs: 'PASS_MAX_DAYS 60', defaults: 'CREATE_MAIL_SPOOL=yes' });

  await run(user, { name: 'daemon', system: true, create_home: false });
  await run(user, { name: 'bob', create_home: false });

  expect(planned('user', 'daemon')).toMatchObject({ uid: 999, gid: 999, shadow: { max: -1 } });
  expect(file('daemon')).toBeUndefined();
  expect(file('bob').stat).toMatchObject({ kind: 'file', mode: 0o600, uid: 1001 });
});

test.each([
  [user, { name: 'bob', uid: 1000 }, 'UID 1000 is not unique'],
  [user, { name: 'b b' }, "invalid user name 'b b'"],
  [user, { name: 'ada', uid: 0 }, "UID '0' already exists"],
  [user, { name: 'ada', shell: 'bash' }, "invalid shell 'bash'"],
  [user, { name: 'ada', home: `${root}/skel`, move_home: true }, `directory ${root}/skel exists`],
  [group, { name: 'ops', gid: 60 }, "GID '60' already exists"],
  [group, { name: 'staff', state: 'absent' }, "cannot remove the primary group of user 'ada'"],
])('a plan refuses what the tools would (%#)', async (module, params, message) => {
  await expect((await startPlan()).run(module, params)).rejects.toThrow(message);
});

test("a system user's ids are unknown after a package, which may take them first", async () => {
  const { nextTask } = await startPlan();
  nextTask().host.plan.record('package', 'postgresql', null, { version: '15' });
  const { host, findings } = nextTask();

  await runModule(user, { host, params: { name: 'daemon', system: true } });

  expect([findings.cause, findings.unknownResult.keys]).toEqual([undefined, ['uid', 'group']]);
});

test('only the removal of a user who has a process rests on its end', async () => {
  const { run, nextTask } = await startPlan();
  await run(user, { name: 'bob' });
  const notes = [];

  for (const name of ['ada', 'bob']) {
    const { host, findings } = nextTask();
    await runModule(user, { host, params: { name, state: 'absent' } });
    notes.push(...findings.notes);
  }

  expect(notes).toEqual(['The processes of ada must have ended by then.']);
});

test('only root may change accounts', async () => {
  const { host } = planFor(realHost({ uid: 1000 })).nextTask();

  await expect(runModule(group, { host, params: { name: 'ops' } })).rejects.toThrow('groupadd: Permission denied');
});

test("a group's new id passes to its users, and getent finds them by it", async () => {
  const { run } = await startPlan();
  const lookUp = async (database, key) =>
    (await run(getent, { database, key })).ansible_facts.get(`getent_${database}`);

  await run(group, { name: 'staff', gid: 51 });

  expect((await lookUp('passwd', 'ada')).get('ada')[2]).toBe('51');
  expect((await lookUp('group', '51')).get('staff')).toEqual(['x', '51', '']);
  await expect(lookUp('group', '50')).rejects.toThrow('could not be found');
});

test("a new uid passes to the user's own files in the home, and to no others", async () => {
  const { run, write, file } = await startPlan();
  await run(user, { name: 'bob' });
  await write(`${root}/bob/roots`, '');

  await run(user, { name: 'bob', uid: 2000 });

  expect(['bob', 'bob/.profile', 'bob/roots'].map((name) => file(name).stat.uid)).toEqual([2000, 2000, 0]);
});

test('a home moves with its files, and goes with its user and own group', async () => {
  const { run, planned, file } = await startPlan();
  await run(user, { name: 'bob', groups: 'web' });

  await run(user, { name: 'bob', home: `${root}/robert`, move_home: true });
  expect([file('bob'), file('robert/.profile').stat.uid]).toEqual([undefined, 1001]);

  await run(user, { name: 'bob', state: 'absent', remove: true });
  expect([file('robert'), planned('user', 'bob'), planned('group', 'bob')]).toEqual([undefined, null, null]);
  expect(planned('group', 'web').members).toEqual(['ada']);
});

test('usermod drops the last slash of a home', async () => {
  const { run } = await startPlan();

  expect(await run(user, { name: 'ada', home: `${root}/skel/` })).toMatchObject({ home: `${root}/skel` });
});

test('locks and ageing are kept for later tasks', async () => {
  const { run, planned } = await startPlan();
  const params = { name: 'ada', password_lock: true, password_expire_max: 30, expires: 86_400 * 3 };

  expect(await run(user, params)).toMatchObject({ changed: true });

  expect(planned('user', 'ada').shadow).toEqual({
    hash: '!$6$a$b',
    min: 0,
    max: 30,
    warn: 7,
    inactive: -1,
    expires: 3,
  });
  expect(await run(user, params)).toMatchObject({ changed: false });
});

test('a home that an earlier task removes is made again', async () => {
  const { run, nextTask, file } = await startPlan();
  await nextTask().host.files.change([{ kind: 'remove', path: `${root}/ada` }]);

  expect(await run(user, { name: 'ada', skeleton: `${root}/skel` })).toMatchObject({ changed: true });
  expect(file('ada/.profile').stat).toMatchObject({ uid: 1000, gid: 50 });
});

test('a generated SSH key exists for later tasks, which cannot know its text', async () => {
  const { run, nextTask, file } = await startPlan();
  const params = { name: 'ada', generate_ssh_key: true };
  expect(await run(user, params)).toMatchObject({ changed: true });
  const { host, findings } = nextTask();

  expect(await runModule(user, { host, params })).toMatchObject({ changed: false });

  expect(file('ada/.ssh/id_rsa')).toMatchObject({ stat: { mode: 0o600, uid: 1000 }, content: { sha1: undefined } });
  expect(findings.unknownResult.keys).toEqual(['ssh_public_key', 'ssh_fingerprint']);
  expect(findings.cause).toBeUndefined();
});

test('a planned user can be given a key', async () => {
  const { run, file } = await startPlan();
  await run(user, { name: 'bob' });

  await run(authorizedKey, { user: 'bob', key: 'ssh-ed25519 AAAA bob' });

  expect(file('bob/.ssh/authorized_keys').stat).toMatchObject({ mode: 0o600, owner: 'bob' });
});

test.each([
  ['a package that may add the user', ({ machine }) => machine.unseen.add({ id: 9 }, { mentions: 'postgres' })],
  ['an edit of /etc/passwd', ({ write }) => write('/etc/passwd', '')],
])('the answer is unknown after %s', async (_, earlierTask) => {
  const plan = await startPlan();
  await earlierTask(plan);
  const { host, findings } = plan.nextTask();

  await runModule(user, { host, params: { name: 'postgres', state: 'absent' } });

  expect(findings.cause).toBeDefined();
});

test.each([
  [user, { name: 'ada', groups: 'web', password: '$6$a$b' }],
  [group, { name: 'staff', gid: 50 }],
  [getent, { database: 'passwd', key: 'ada' }],
])('a task that changes nothing takes one round trip, as in a run (%#)', async (module, params) => {
  const real = realHost();
  local.roundTrips = 0;

  expect(await runModule(module, { host: planFor(real).nextTask().host, params })).toMatchObject({ changed: false });

  expect(real.roundTrips + local.roundTrips).toBe(1);
});
