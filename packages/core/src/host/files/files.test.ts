import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { hostname, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { localHost } from '../../testing/index.js';

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tsible-files-')));
afterAll(() => fs.rmSync(root, { recursive: true }));

/** Each shell of this machine with its usual tools, and busybox with its own. */
const dialects = ['sh', 'bash', 'busybox']
  .filter((name) => fs.existsSync(`/bin/${name}`))
  .map((name) => {
    const folder = join(root, name);
    const applets =
      name === 'busybox' ? execFileSync('/bin/busybox', ['--list']).toString().trim().split('\n') : ['sh'];
    fs.mkdirSync(folder);
    for (const applet of applets) fs.symlinkSync(`/bin/${name}`, join(folder, applet));
    return [name, { shellExecutable: join(folder, 'sh'), environment: { PATH: `${folder}:${process.env.PATH}` } }];
  });

const AWKWARD_NAMES = [
  '-',
  '-rf',
  'a b',
  "it's",
  '"$(x)"',
  'new\nline',
  'end\n',
  'back\\slash',
  '*',
  'é日本',
  '%s',
  'a|g=b|',
];
const sha1 = (bytes) => createHash('sha1').update(bytes).digest('hex');
const install = (path, content, more = {}) => ({
  kind: 'install',
  path,
  content: typeof content === 'string' ? Buffer.from(content) : content,
  replaces: undefined,
  attributes: { mode: 0o640 },
  ...more,
});

describe.each(dialects)('with %s', (_name, dialect) => {
  function open() {
    const directory = fs.mkdtempSync(join(root, 'case-'));
    const host = localHost({ ...dialect, directory });
    onTestFinished(() => host.close());
    return { host, files: host.files, at: (...names) => join(directory, ...names) };
  }

  test('one round trip describes a file, a link, a missing path and the owner', async () => {
    const { host, files, at } = open();
    fs.writeFileSync(at('file'), 'text\n', { mode: 0o600 });
    fs.utimesSync(at('file'), 1, 1000.25);
    fs.symlinkSync('file', at('link'));

    const found = await files.inspect(
      [
        { path: 'file', checksums: ['sha1'] },
        { path: 'link', follow: true, contentUpTo: 10 },
        { path: 'a/b/c', ancestor: true },
      ],
      { owner: 'root', group: 'no such group', exists: ['link', 'a'] },
    );

    const [file, link, missing] = found.files;
    expect(file.stat).toMatchObject({ kind: 'file', mode: 0o600, size: 5, mtime: 1000.25, uid: userInfo().uid });
    expect(file.checksums.get('sha1')).toBe(sha1('text\n'));
    expect(link).toMatchObject({ target: 'file', realPath: at('file'), content: Buffer.from('text\n') });
    expect([link.stat.kind, link.followed.kind]).toEqual(['link', 'file']);
    expect(missing).toMatchObject({ stat: undefined, missingParents: ['a', 'a/b'], ancestor: { kind: 'directory' } });
    expect([found.uid, found.gid, [...found.existing]]).toEqual([0, undefined, ['link']]);
    expect(host.roundTrips).toBe(1);
  });

  test('any bytes are written and read back unchanged', async () => {
    const { files, at } = open();
    const bytes = fc.oneof(
      fc.uint8Array({ maxLength: 700, size: 'max' }),
      fc.uint8Array({ min: 1, maxLength: 300, size: 'max' }),
    );
    const roundTrip = fc.asyncProperty(bytes, async (content) => {
      await files.change([install('file', content)]);
      const [file] = (await files.inspect([{ path: 'file', contentUpTo: 1000 }])).files;
      expect([file.content, fs.readFileSync(at('file'))]).toEqual([Buffer.from(content), Buffer.from(content)]);
    });
    await fc.assert(roundTrip, { seed: 1, numRuns: 25 });
  });

  describe('many new files', () => {
    const names = [...AWKWARD_NAMES, '.hidden', 'long'.repeat(60)];
    const paths = ['', 'sub/', 'link/'].flatMap((folder) => names.map((name) => folder + name));
    function withFolders() {
      const opened = open();
      for (const folder of ['sub', 'elsewhere']) fs.mkdirSync(opened.at(folder));
      fs.symlinkSync('elsewhere', opened.at('link'));
      return opened;
    }

    test('arrive in one stream, each with its content and mode, and nothing else is left', async () => {
      const { at } = withFolders();
      const modeOf = (path) => (path.includes('*') ? 0o4755 : 0o640);
      // The other way to install a file needs dd.
      const bin = `${at()}.dd`;
      fs.mkdirSync(bin);
      fs.writeFileSync(join(bin, 'dd'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
      const withoutDd = localHost({
        ...dialect,
        environment: { PATH: `${bin}:${dialect.environment.PATH}` },
        directory: at(),
      });
      onTestFinished(() => withoutDd.close());

      await withoutDd.files.change(paths.map((path) => install(path, path, { attributes: { mode: modeOf(path) } })));

      const found = paths.map((path) => [fs.readFileSync(at(path), 'utf8'), fs.statSync(at(path)).mode & 0o7777]);
      expect(found).toEqual(paths.map((path) => [path, modeOf(path)]));
      expect(fs.readdirSync(at('sub')).sort()).toEqual(names.toSorted());
    });

    test('are installed one by one when that fails, which names the file', async () => {
      const { files, at } = withFolders();

      const changing = files.change([...paths, 'missing/last'].map((path) => install(path, path)));

      await expect(changing).rejects.toThrow('Could not write missing/last');
      expect(fs.readdirSync(at('sub')).sort()).toEqual(names.toSorted());
    });

    test('that a dead shell had staged are removed by the next write', async () => {
      const { files, at } = open();
      fs.mkdirSync(at('.tsible-0a1b2c3d.d'));
      for (const name of ['.tsible-0a1b2c3d.d/file', `.tsible-${hostname().split('.')[0]}_99999999-0a1b2c3d`])
        fs.writeFileSync(at(name), '');

      await files.change([install('new', '')]);

      expect(fs.readdirSync(at())).toEqual(['new']);
    });
  });

  test('awkward names are written in one round trip, and found singly, in bulk and in a tree', async () => {
    const { host, files, at } = open();
    await files.change(AWKWARD_NAMES.map((name) => install(name, name)));
    expect(host.roundTrips).toBe(1);

    const found = await files.inspect(
      [{ path: '.', tree: { checksum: 'sha1' } }, ...AWKWARD_NAMES.map((path) => ({ path, checksums: ['sha1'] }))],
      { bulk: { paths: [...AWKWARD_NAMES, 'missing'], checksum: 'sha1' } },
    );

    const expected = Object.fromEntries(AWKWARD_NAMES.map((name) => [name, sha1(name)]));
    const sums = (entries) => Object.fromEntries([...entries].map(([name, { checksum }]) => [name, checksum]));
    expect(fs.readdirSync(at()).sort()).toEqual(AWKWARD_NAMES.toSorted());
    expect([sums(found.files[0].tree), sums(found.bulk)]).toEqual([expected, expected]);
    expect(found.files.slice(1).map(({ checksums }) => checksums.get('sha1'))).toEqual(Object.values(expected));
  });

  test('a name that is not UTF-8 can be listed and then changed', async () => {
    const { files, at } = open();
    const name = Buffer.concat([Buffer.from(at('caf')), Buffer.of(0xe9)]);
    fs.writeFileSync(name, '');

    const [folder] = (await files.inspect([{ path: '.', tree: {} }])).files;
    await files.change([{ kind: 'set', paths: [...folder.tree.keys()], attributes: { mode: 0o400, mtime: 5 } }]);

    expect([fs.statSync(name).mode & 0o777, fs.statSync(name).mtimeMs]).toEqual([0o400, 5000]);
  });

  test('a rejected file leaves the old one and nothing else', async () => {
    const { files, at } = open();
    fs.writeFileSync(at('conf'), 'old');
    const validate = [['sh'], ['-c'], ['cat "$0"; echo no >&2; exit 3'], ['', '']];

    const attempt = files.change([install('conf', 'new', { validate, backup: true }), install('next', '')]);

    await expect(attempt).rejects.toMatchObject({ verdict: { rc: 3, stdout: 'new', stderr: 'no\n' } });
    expect([fs.readdirSync(at()), fs.readFileSync(at('conf'), 'utf8')]).toEqual([['conf'], 'old']);
  });

  test('an install replaces the file at once, after a backup', async () => {
    const { files, at } = open();
    fs.writeFileSync(at('conf'), 'old');
    const [{ stat: replaces }] = (await files.inspect([{ path: 'conf' }])).files;

    const { stat, backup } = await files.change([install('conf', 'new', { replaces, backup: true })], 'conf');

    expect(stat).toMatchObject({ mode: 0o640, size: 3 });
    expect(stat.inode).not.toBe(replaces.inode);
    expect([fs.readFileSync(at(backup), 'utf8'), fs.readdirSync(at()).length]).toEqual(['old', 2]);
  });

  test("a write removes what a dead shell of this machine staged in its folder, and no one else's", async () => {
    const { files, at } = open();
    const [machine] = hostname().split('.');
    const kept = [`.tsible-${machine}_${process.pid}-alive`, '.tsible-elsewhere_99999999-shared'];
    for (const name of [...kept, `.tsible-${machine}_99999999-dead.conf`]) fs.writeFileSync(at(name), '');

    await files.change([install('file', 'text')]);

    expect(fs.readdirSync(at()).sort()).toEqual([...kept, 'file'].sort());
  });

  test('a link to a folder is replaced, not entered', async () => {
    const { files, at } = open();
    fs.mkdirSync(at('folder'));
    fs.symlinkSync('folder', at('one'));
    fs.symlinkSync('folder', at('two'));

    await files.change([install('one', 'x'), { kind: 'link', path: 'two', target: '-x', hard: false }]);

    expect([fs.readdirSync(at('folder')), fs.lstatSync(at('one')).isFile(), fs.readlinkSync(at('two'))]).toEqual([
      [],
      true,
      '-x',
    ]);
  });

  test('a failure names the path and the reason', async () => {
    const attempt = open().files.change([install('no/file', 'x')]);
    await expect(attempt).rejects.toThrow(
      /^Could not write no\/file: (No such file|Directory nonexistent|nonexistent)/,
    );
  });

  test('a large file streams both ways', async () => {
    const { files } = open();
    const chunks = Array.from({ length: 9 }, () => randomBytes(1024 * 1024));
    await files.change([install('big', { length: 9 * 1024 * 1024, open: () => chunks })]);

    const back = [];
    for await (const piece of files.read('big')) back.push(piece);

    expect([back.length, sha1(Buffer.concat(back))]).toEqual([2, sha1(Buffer.concat(chunks))]);
  });

  test.each([2, 3, 5])('a stream of 4 bytes that promised %i installs nothing', async (length) => {
    const { files, at } = open();

    const attempt = files.change([install('file', { length, open: () => [Buffer.from('ab'), Buffer.from('cd')] })]);

    await expect(attempt).rejects.toMatchObject({ code: 'input-changed' });
    await expect.poll(() => fs.readdirSync(at())).toEqual([]);
  });
});

test('a file that goes while it is inspected counts as missing', async () => {
  const [folder, path] = [join(root, 'vanishing'), join(root, 'lock')];
  fs.mkdirSync(folder);
  fs.writeFileSync(path, '');
  fs.writeFileSync(join(folder, 'stat'), `#!/bin/sh\nrm '${path}'; exit 1\n`, { mode: 0o755 });
  const host = localHost({ environment: { PATH: `${folder}:${process.env.PATH}` } });
  onTestFinished(() => host.close());

  const { files } = await host.files.inspect([{ path }]);

  expect(files[0].stat).toBeUndefined();
});
