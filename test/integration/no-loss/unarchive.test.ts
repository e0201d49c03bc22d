import { describe, expect, test } from 'vitest';
import { openFolder } from './folder.js';
import { inSandbox } from './sandbox.js';

const SURVEY = `find dest -printf '%p %y %m %u %n %l\\n' -type f -printf '%i %T@\\n' -exec cat {} + | sort; stat -c %Y dest dest/app`;
const RELEASE = `mkdir -p src/app/new/deep src/app/was-file src/app/was-link dest/app/was-folder dest/kept
for name in run new/deep/file was-file/inside was-folder z; do echo new > src/app/$name; done; ln -s run src/app/link
for name in run was-file untouched; do echo old > dest/app/$name; done; ln -s untouched dest/app/link; ln -s gone dest/app/was-link
ln dest/app/run dest/kept/run; chmod 700 dest/app; chown daemon dest/app dest/app/run; touch -d @1000 dest dest/app
tar -C src -cf release.tar .; (cd src; zip -qry ../release.zip app/run app/new app/link app/z)`;

/** The real program does all its work, and then `ending` runs. */
const wrap = (program, argument, ending) =>
  `printf '#!/bin/sh\\n/usr/bin/${program} "$@" || exit\\ncase "$*" in *${argument}*) ${ending};; esac\\n' > bin/${program}; chmod +x bin/${program}`;

const unpack = (run, src, more = {}) => run('unarchive', { src, dest: 'dest', remote_src: true, ...more });

describe('a failure leaves dest as it was', () => {
  test.each([
    ['when tar fails', 'release.tar', wrap('tar', '--extract', 'exit 2'), {}],
    ['when tar is killed', 'release.tar', wrap('tar', '--extract', 'kill -9 $$'), {}],
    ['when the task is ended', 'release.tar', wrap('tar', '--extract', 'kill $PPID'), {}],
    ['when unzip fails', 'release.zip', wrap('unzip', '/dest', 'exit 50'), {}],
    ['when a file is where a full folder is', 'release.tar', 'mkdir -p dest/app/z/full; touch -d @1000 dest/app', {}],
    ['when the attributes cannot be set', 'release.tar', wrap('chmod', '00751', 'exit 1'), { mode: '0751' }],
    [
      'when tar has emptied folders',
      'release.tar',
      wrap('tar', '--extract', 'exit 2'),
      { extra_opts: ['--recursive-unlink'] },
    ],
  ])('%s', async (_name, archive, fault, more) => {
    const { shell, run } = openFolder(`${RELEASE}\n${fault}`);
    const before = shell(SURVEY);

    await expect(unpack(run, archive, more)).rejects.toMatchObject({ code: expect.stringMatching(/-failed$/) });

    expect(shell(SURVEY)).toBe(before);
  });

  test('when tar has written into the old files', async () => {
    const { shell, run } = openFolder(`${RELEASE}\n${wrap('tar', '--extract', 'exit 2')}`);
    await expect(unpack(run, 'release.tar', { extra_opts: ['--overwrite'] })).rejects.toThrow();
    expect(shell('cat dest/app/run dest/kept/run dest/app/untouched')).toBe('old\nold\nold\n');
  });

  test("when a user's tar has replaced a file of root's", async () => {
    const output = await inSandbox(
      { tar: '{unarchive: {src: app.tar, dest: /srv/site}, become: true, become_user: nobody}' },
      `mkdir -p app/b; touch app/a app/z; tar -C app -cf app.tar a z; install -d -o nobody /srv/site /srv/site/z /srv/site/z/full
      install -m 600 /dev/null /srv/site/a; task tar; ls -A /srv/site; stat -c %U:%a /srv/site/a`,
    );
    expect(output).toBe('tar: FAILED\na\nz\nroot:600\n');
  });

  test("when a user's tar could not replace a link in a folder of root's", async () => {
    const output = await inSandbox(
      { tar: '{unarchive: {src: app.tar, dest: /srv/site}, become: true, become_user: nobody}' },
      `mkdir -p app/d; ln -s new app/d/link; tar -C app -cf app.tar d/link; install -d -o nobody /srv/site
      mkdir /srv/site/d; ln -s old /srv/site/d/link; task tar; ls -A /srv/site; readlink /srv/site/d/link`,
    );
    expect(output).toBe('tar: FAILED\nd\nold\n');
  });

  test('when the disk fills, also one that is mounted inside dest', async () => {
    const task = (src, dest) => `unarchive: {src: ${src}, dest: ${dest}, creates: site/disk/app/run}`;
    const output = await inSandbox(
      { tar: task('app.tar', 'site'), zip: task('app.zip', 'site') },
      `mkdir -p disk/app site/disk; echo new | tee disk/config > disk/app/run; head -c 3M /dev/zero > disk/app/data
      tar -cf app.tar disk/config disk/app/run disk/app/data; zip -q app.zip disk/config disk/app/run disk/app/data
      mount -t tmpfs -o size=1M tmpfs site/disk; echo old > site/disk/config
      for name in tar zip; do task $name; find site -mindepth 2; cat site/disk/config; done
      mount -o remount,size=16M site/disk; task tar; cmp disk/app/data site/disk/app/data; ls -A site`,
    );
    expect(output).toBe('tar: FAILED\nsite/disk/config\nold\nzip: FAILED\nsite/disk/config\nold\ntar: changed\ndisk\n');
  });
});

test("a file of root's that a user's tar leaves alone keeps its owner", async () => {
  const output = await inSandbox(
    {
      tar: '{unarchive: {src: app.tar, dest: /srv/site, extra_opts: [--skip-old-files]}, become: true, become_user: nobody}',
    },
    `touch a b; tar -cf app.tar a b; install -d -o nobody /srv/site; echo old > /srv/site/a
    task tar; stat -c %U /srv/site/a /srv/site/b; cat /srv/site/a`,
  );
  expect(output).toBe('tar: changed\nroot\nnobody\nold\n');
});

test('after a crash, creates is not believed until the extraction has been done again', async () => {
  const { shell, run } = openFolder(`${RELEASE}\n${wrap('tar', '--extract', 'rm app/z; kill -9 $PPID')}`);
  const options = { creates: 'dest/app/new' };
  await expect(unpack(run, 'release.tar', options)).rejects.toThrow();
  shell('rm bin/tar; [ -e dest/app/new ] && [ ! -e dest/app/z ]');

  expect(await unpack(run, 'release.tar', options)).toMatchObject({ changed: true });
  expect(await unpack(run, 'release.tar', options)).toMatchObject({ skipped: true });
  expect(shell('cat dest/app/z; ls -A dest')).toBe('new\napp\nkept\n');
});

test('a link to a folder inside dest stays, and is written through', async () => {
  const { shell, run } = openFolder(
    'mkdir -p src/lib dest/usr/lib; touch src/lib/new dest/usr/lib/old; ln -s usr/lib dest/lib; tar -C src -cf lib.tar lib',
  );
  expect([(await unpack(run, 'lib.tar')).changed, (await unpack(run, 'lib.tar')).changed]).toEqual([true, false]);
  expect(shell('readlink dest/lib; ls dest/usr/lib')).toBe('usr/lib\nnew\nold\n');
});
