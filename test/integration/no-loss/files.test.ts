import { hostname } from 'node:os';
import { describe, expect, test } from 'vitest';
import { play, project } from '../../support/project.js';
import { openFolder } from './folder.js';

describe('a folder that is copied on the host', () => {
  const TREE = 'mkdir -p release/conf; mkdir -m 755 site; echo new > release/conf/app.ini';
  const MODES = 'stat -c %a site site/conf site/conf/app.ini';
  const params = { src: 'release/', dest: 'site/', remote_src: true, mode: '0640' };

  test('gives mode to its files and directory_mode to its new folders', async () => {
    const { shell, run } = openFolder(TREE);
    await run('copy', { ...params, directory_mode: '0750' });

    expect(shell(MODES)).toBe('755\n750\n640\n');
    expect(await run('copy', { ...params, directory_mode: '0750' })).toMatchObject({ changed: false });
  });

  test('is not closed by a mode that is meant for files', async () => {
    const { shell, run } = openFolder(TREE);
    await run('copy', params);

    expect(shell(MODES)).toBe('750\n755\n644\n');
    expect(await run('copy', params)).toMatchObject({ changed: false });
  });
});

describe('archive with remove', () => {
  const TREE = 'mkdir -p logs/old; echo a > logs/a; echo b > logs/old/b; ln -s logs link; ln -s logs/a alias';

  test.each([
    ['logs', 'link/all.tgz'],
    ['logs', 'tmp/../logs/all.tgz'],
    ['logs/a', 'alias'],
  ])('refuses to pack %s into %s, which it would remove', async (path, dest) => {
    const { shell, run } = openFolder(TREE);
    await expect(run('archive', { path, dest, remove: true })).rejects.toThrow('can not be contained');
    expect(shell('cat logs/a logs/old/b')).toBe('a\nb\n');
  });

  test('spares a file that came while it packed', async () => {
    const late = `printf '#!/bin/sh\\ntouch logs/old/late; exec /usr/bin/tar "$@"' > bin/tar; chmod +x bin/tar`;
    const { shell, run } = openFolder(`${TREE}; ${late}`);
    await run('archive', { path: 'logs', dest: 'all.tgz', remove: true });
    expect(shell('find logs')).toBe('logs\nlogs/old\nlogs/old/late\n');
  });
});

test.each([
  ["src: ''", 'dest: site/'],
  ['src: release/', "dest: ''"],
])('synchronize refuses {%s, %s}, which would stand for the project', (src, dest) => {
  const { run } = project({
    'play.yml': play(`- ansible.posix.synchronize: {${src}, ${dest}, delete: true}`),
    'release/new': '',
    'site/old': '',
  });
  expect(run().output).toContain('is empty');
  expect(run('ls . site').stdout).toBe('.:\nhosts\nplay.yml\nrelease\nsite\n\nsite:\nold\n');
});

test('each file and backup is flushed before a rename, and the machine as a whole never is', () => {
  const { run } = project({
    'play.yml': play(`- copy: {src: tree/, dest: site, backup: true}
- copy: {src: site/a, dest: site/c, remote_src: true}
- fetch: {src: site/a, dest: fetched, flat: true}`),
    'tree/a': 'new',
    'tree/empty': '',
    'site/a': 'old',
  });

  const { stdout } = run('strace -fy -o calls -e trace=/sync,/rename tsible-playbook play.yml > log; cat calls');

  const calls = stdout
    .match(/\b(?:\w*sync\w*\(\d*(?:<.*?>)?|rename)/g)
    .map((call) => call.replace(/\(.*~>/, ' backup').replace(/\(.*/, ''));
  expect(calls.join().replaceAll('rename,rename', 'rename')).toBe(
    'fsync,fsync backup,rename,fsync,rename,fsync,rename,fsync,rename',
  );
});

test('fetch removes what a dead controller has staged in its folder, and not what a living one has', () => {
  const { run } = project({ 'play.yml': play('- fetch: {src: hosts, dest: out/, flat: true}') });
  const stage = (pid) => `.tsible-${hostname().split('.')[0]}_${pid}-part`;

  run(`mkdir out; touch out/${stage(99999999)} out/${stage(process.pid)}; tsible-playbook play.yml`);

  expect(run('ls -A out').stdout).toBe(`${stage(process.pid)}\nhosts\n`);
});
