import { chmodSync, linkSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { afterAll, afterEach, beforeEach, expect, test } from 'vitest';
import { localHost, planFor } from '../../../testing/index.js';

/** Owns nothing in the tests' folder. */
const STRANGER = 54_321;

const real = localHost();
let root = '';
beforeEach(() => {
  root = realpathSync(mkdtempSync(`${tmpdir()}/planned-files-`));
  chmodSync(root, 0o777);
});
afterEach(() => rmSync(root, { recursive: true }));
afterAll(() => real.close());

function file(name, mode = 0o644) {
  writeFileSync(`${root}/${name}`, 'text');
  chmodSync(`${root}/${name}`, mode);
  return `${root}/${name}`;
}

function folder(name, mode = 0o755) {
  mkdirSync(`${root}/${name}`);
  chmodSync(`${root}/${name}`, mode);
  return `${root}/${name}`;
}

function startPlan(uid) {
  const { machine, nextTask } = planFor(real, { uid });
  return {
    machine,
    nextTask,
    change: (...changes) => nextTask().host.files.change(changes),
    list: async (path, tree = {}) => (await nextTask().host.files.inspect([{ path, tree }])).files[0],
    statOf: (name) => machine.files.nodeAt(`${root}/${name}`)?.stat,
  };
}

const set = (paths, attributes) => ({ kind: 'set', paths: [paths].flat(), attributes });
const install = (path, content = Buffer.from('new')) => ({
  kind: 'install',
  path,
  content,
  attributes: { mode: 0o644 },
});

test.each([
  ['a link', (path) => ({ kind: 'link', path, target: 'a', hard: false })],
  ['an empty file', (path) => ({ kind: 'make-file', path })],
  ['a file', install],
])('%s cannot be made under a name that ends in a slash', async (_, make) => {
  const { change, statOf } = startPlan();

  await expect(change(make(`${root}/new/`))).rejects.toThrow('a directory');

  expect(statOf('new')).toBeUndefined();
});

test('a new mode holds for the other hard links, also those that are read later', async () => {
  const { change, list, machine } = startPlan();
  linkSync(file('a'), `${folder('other')}/b`);

  await change(set(`${root}/a`, { mode: 0o600 }));

  expect((await list(`${root}/other`)).tree.get('b').stat.mode).toBe(0o600);
  expect([...machine.files.touched.keys()]).toEqual([`${root}/a`, `${root}/other/b`]);
});

test('a mode that is set through a new hard link is a change of the old name too', async () => {
  const { change, machine } = startPlan();

  await change({ kind: 'link', path: `${root}/b`, target: file('a'), hard: true }, set(`${root}/b`, { mode: 0o600 }));

  expect(machine.files.touched.get(`${root}/a`).before.stat.mode).toBe(0o644);
});

test('a listing that follows links finds the planned files behind them', async () => {
  const { change, list } = startPlan();
  symlinkSync(folder('behind'), `${folder('front')}/link`);

  await change(install(`${root}/behind/new`));

  expect([...(await list(`${root}/front`, { follow: true })).tree.keys()]).toEqual(['link', 'link/new']);
});

test('a listing that follows links is incomplete if one leads to itself', async () => {
  const { change, list } = startPlan();

  await change({ kind: 'link', path: `${root}/link`, target: 'link', hard: false });

  expect(await list(root, { follow: true })).toMatchObject({
    tree: new Map(),
    treeFault: expect.stringContaining('Too many'),
  });
});

test('a file whose content is unknown is still known to exist', async () => {
  const { change, nextTask } = startPlan();
  await change(install(`${root}/key`));
  await nextTask().host.plan.noteUnknownContent(`${root}/key`);
  const { host, findings } = nextTask();

  const { existing } = await host.files.inspect([], { exists: [`${root}/key`] });

  expect([existing.size, findings.cause]).toEqual([1, undefined]);
});

test.each([
  ['set the access time of', 0o666, (path) => set(path, { atime: 1 })],
  ['touch, without the right to write it,', 0o644, (path) => set(path, { atime: 'now', mtime: 'now' })],
  ['make a hard link to', 0o644, (target) => ({ kind: 'link', path: `${root}/b`, target, hard: true })],
  ['remove from a sticky directory', 0o666, (path) => ({ kind: 'remove', path })],
])("a user may not %s another's file", async (_, mode, make) => {
  chmodSync(root, 0o1777);

  await expect(startPlan(STRANGER).change(make(file('a', mode)))).rejects.toThrow('Operation not permitted');
});

test('whoever may write a file may touch it', async () => {
  const { change, statOf } = startPlan(STRANGER);

  await change(set(file('a', 0o666), { atime: 'now', mtime: 'now' }));

  expect(statOf('a').atime).toBeGreaterThan(performance.timeOrigin / 1000);
});

test('chmod goes on after a file that it may not change', async () => {
  const { change, statOf } = startPlan(STRANGER);
  await change(install(`${root}/own`));

  await expect(change(set([file('a'), `${root}/own`], { mode: 0o600 }))).rejects.toThrow('not permitted');

  expect(statOf('own').mode).toBe(0o600);
});

test("a user outside a file's group cannot give it the setgid bit", async () => {
  const { change, statOf } = startPlan(STRANGER);
  folder('shared', 0o2777);

  await change(install(`${root}/shared/own`), set(`${root}/shared/own`, { mode: 0o2755 }));

  expect(statOf('shared/own').mode).toBe(0o755);
});

test("a user's removal of a tree leaves what is in another's directory", async () => {
  const { change, statOf } = startPlan(STRANGER);
  folder('tree', 0o777);
  folder('tree/locked');
  for (const name of ['tree/locked/a', 'tree/b']) file(name);

  await expect(change({ kind: 'remove', path: `${root}/tree` })).rejects.toThrow('Permission denied');

  expect([statOf('tree/locked/a')?.kind, statOf('tree/b')]).toEqual(['file', undefined]);
});

test('an empty directory that a user may read but not search is listed without a fault', async () => {
  const { change, list } = startPlan(STRANGER);

  await change({ kind: 'make-folder', path: `${root}/d` }, set(`${root}/d`, { mode: 0o644 }));

  expect((await list(root)).treeFault).toBeUndefined();
});

test('what an earlier task closes to a user can be neither listed nor copied', async () => {
  const { change, list } = startPlan(STRANGER);
  const [closed, secret] = [`${root}/closed`, `${root}/secret`];
  await change({ kind: 'make-folder', path: closed }, install(`${closed}/a`), install(secret));

  await change(set([closed, secret], { mode: 0o300 }));

  expect(await list(closed)).toMatchObject({ tree: new Map(), treeFault: expect.stringContaining('denied') });
  await expect(change(install(`${root}/copy`, { copyOf: secret }))).rejects.toThrow('Permission denied');
});
