import { createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { localHost, runModule } from '@tsible/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { fileModules } from './index.js';

function open() {
  const directory = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tsible-modules-')));
  const at = (...names) => join(directory, ...names);
  const host = localHost({ directory });
  onTestFinished(async () => {
    await host.close();
    fs.rmSync(directory, { recursive: true });
  });
  fs.mkdirSync(at('tree/sub'), { recursive: true });
  for (const name of ['conf', 'tree/a', 'tree/sub/b']) fs.writeFileSync(at(name), `${name}=1\n`);
  const controller = {
    playbookDirectory: directory,
    findFile: (_, name) => at(name),
    renderFile: async () => 'rendered',
  };
  const run = (name, params, more = {}) => {
    host.roundTrips = 0;
    const module = fileModules.find((one) => one.name === `ansible.builtin.${name}`);
    return runModule(module, { host, params, controller, ...more });
  };
  return { host, at, run };
}

const CHANGES = [
  ['file', { path: 'a/b/c', state: 'directory', mode: '0750' }],
  ['file', { path: 'link', src: 'conf', state: 'link', mode: '0600' }],
  ['file', { path: 'hard', src: 'conf', state: 'hard' }],
  ['file', { path: 'tree', state: 'absent' }],
  ['file', { path: 'tree', recurse: true, mode: 'go=' }],
  ['file', { path: 'conf', modification_time: '202001020304.05' }],
  ['copy', { content: 'new', dest: 'conf', backup: true, validate: 'grep -q new %s' }],
  ['copy', { src: 'conf', dest: 'new/folder/' }],
  ['copy', { src: 'conf', dest: 'tree', remote_src: true }],
  ['copy', { src: 'tree', dest: 'out', mode: '0600' }],
  ['template', { src: 'conf', dest: 'out', mode: 'preserve' }],
  ['lineinfile', { path: 'new/file', line: 'x', create: true, mode: '0600' }],
  ['blockinfile', { path: 'conf', block: 'x' }],
  ['replace', { path: 'conf', regexp: '1', replace: '2' }],
];

test.each(CHANGES)(
  '%s %j takes two round trips to change, and one to check or to find nothing to do',
  async (name, params) => {
    const { host, run } = open();
    const cost = async (more) => [(await run(name, params, more)).changed, host.roundTrips];

    expect(await cost({ checkMode: true, diffMode: true })).toEqual([true, 1]);
    expect(await cost({ diffMode: true })).toEqual([true, 2]);
    expect(await cost()).toEqual([false, 1]);
  },
);

test.each([
  ['stat', { path: 'conf' }],
  ['slurp', { src: 'conf' }],
  ['fetch', { src: 'conf', dest: 'out' }],
  ['tempfile', { path: '.' }],
])('%s takes one round trip', async (name, params) => {
  const { host, run } = open();
  await run(name, params);
  expect(host.roundTrips).toBe(1);
});

test('a recursive copy sends only what differs', async () => {
  const { at, run } = open();
  const inodes = () => ['out/a', 'out/sub/b'].map((name) => fs.statSync(at(name)).ino);
  await run('copy', { src: 'tree/', dest: 'out' });
  const [a, b] = inodes();
  fs.writeFileSync(at('tree/a'), 'other');

  await run('copy', { src: 'tree/', dest: 'out' });

  expect(inodes().map((inode) => [a, b].indexOf(inode))).toEqual([-1, 1]);
});

test('an unknown owner fails before anything is made', async () => {
  const { at, run } = open();

  await expect(run('copy', { content: 'x', dest: 'new', owner: 'no-such-user' })).rejects.toThrow(
    'failed to look up user',
  );
  await expect(run('file', { path: 'new', state: 'directory', group: 'no-such-group' })).rejects.toThrow(
    'look up group',
  );
  expect(fs.readdirSync(at())).toEqual(['conf', 'tree']);
});

test('an empty path is not the current folder', async () => {
  const { at, run } = open();
  expect(await run('file', { path: '', state: 'absent' })).toMatchObject({ changed: false });
  expect(fs.readdirSync(at())).toEqual(['conf', 'tree']);
});

test('removing a link that is written with a final slash spares its folder', async () => {
  const { at, run } = open();
  fs.symlinkSync('tree', at('link'));

  await run('file', { path: 'link/', state: 'absent' });

  expect([fs.readdirSync(at()), fs.readdirSync(at('tree'))]).toEqual([
    ['conf', 'tree'],
    ['a', 'sub'],
  ]);
});

test('fetch stays inside its destination, whatever the source and the host are called', async () => {
  const { at, run } = open();
  const controller = { playbookDirectory: at(), inventoryHostname: '../web' };

  const { dest } = await run('fetch', { src: `../${at().split('/').at(-1)}/conf`, dest: 'out' }, { controller });

  expect(dest).toBe(at('out/web', at().split('/').at(-1), 'conf'));
});

test('fetch gives both checksums of a large file, and leaves an equal one alone', async () => {
  const { at, run } = open();
  const content = randomBytes(17 * 2 ** 20);
  const sha1 = createHash('sha1').update(content).digest('hex');
  fs.writeFileSync(at('large'), content);
  const params = { src: 'large', dest: 'out', flat: true };

  expect(await run('fetch', params)).toMatchObject({ changed: true, checksum: sha1, remote_checksum: sha1 });
  expect(fs.readFileSync(at('out')).equals(content)).toBe(true);
  expect(await run('fetch', params)).toMatchObject({ changed: false, checksum: sha1 });
});

test('fetch keeps nothing of a large file that arrives other than the host has it', async () => {
  const { at, host, run } = open();
  fs.writeFileSync(at('large'), Buffer.alloc(17 * 2 ** 20));
  host.files.read = async function* () {
    yield Buffer.from('other');
  };

  await expect(run('fetch', { src: 'large', dest: 'out/', flat: true })).rejects.toThrow('checksum mismatch');
  expect(fs.readdirSync(at('out'))).toEqual([]);
});

test('edits of one file that start together all take effect, though one fails', async () => {
  const { at, run } = open();

  await Promise.allSettled(
    ['a', 'b', 'c'].map((line) => run('lineinfile', { path: 'conf', line, regexp: line === 'b' ? '(' : null })),
  );

  expect(fs.readFileSync(at('conf'), 'utf8')).toBe('conf=1\na\nc\n');
});

test('a tree of small and large files arrives whole', async () => {
  const { at, run } = open();
  const contents = { a: '', b: 'b'.repeat(50_000), c: 'c', d: 'd'.repeat(5_000_000), e: 'e'.repeat(70_000) };
  for (const [name, text] of Object.entries(contents)) fs.writeFileSync(at('tree', name), text);

  await run('copy', { src: 'tree/', dest: 'out' });

  expect(Object.entries(contents).filter(([name, text]) => fs.readFileSync(at('out', name), 'utf8') !== text)).toEqual(
    [],
  );
});

test('a pipe is neither read nor replaced', async () => {
  const { host, at, run } = open();
  await host.runOrFail(['mkfifo', 'pipe']);

  await expect(run('lineinfile', { path: 'pipe', line: 'x' })).rejects.toMatchObject({ code: 'file-special' });
  await expect(run('copy', { dest: 'pipe', content: 'x' })).rejects.toMatchObject({ code: 'file-special' });
  expect(fs.statSync(at('pipe')).isFIFO()).toBe(true);
});
