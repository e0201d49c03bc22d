import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openFolder } from './folder.js';

const COMMIT = `commit() { echo "$2" > "$1/$2"; git -C "$1" add .; git -C "$1" -c user.name=a -c user.email=a@example.test commit -qm "$2" $3; }`;

async function openClone(first = {}) {
  const opened = openFolder(
    `${COMMIT}; git init -qb main origin; commit origin first; git -C origin tag v1; commit origin second`,
  );
  const update = (more = {}, options = {}) =>
    opened.run('git', { repo: `${opened.folder}/origin`, dest: 'clone', ...first, ...more }, options);
  await update();
  return { ...opened, update, shell: (text) => opened.shell(`${COMMIT}; ${text}`) };
}

describe('a commit that only the clone has', () => {
  test.each([
    ['on its branch', {}, ''],
    ['when the remote has moved on', {}, 'commit origin third'],
    ['in a shallow clone', { depth: 1 }, 'commit origin third'],
    ['on no branch', { version: 'v1' }, ''],
    ['on the branch that is to be checked out', { version: 'main' }, 'git -C clone checkout -q v1'],
    ['in a clone without a reflog', {}, 'rm -r clone/.git/logs'],
  ])('fails the task %s, and force drops it', async (_name, options, then) => {
    const { shell, update } = await openClone(options);
    shell(`commit clone hotfix; ${then}`);
    const before = shell('git -C clone show-ref --head');

    await expect(update({}, { checkMode: true })).rejects.toThrow('Local commits exist');
    await expect(update()).rejects.toThrow('Local commits exist');
    expect(shell('git -C clone show-ref --head')).toBe(before);

    await update({ force: true });
    expect(shell('ls clone')).not.toContain('hotfix');
  });
});

test.each([
  ['a shallow clone', { depth: 1 }, 'commit origin third; commit origin fourth', {}],
  ['a forced push', {}, 'commit origin third --amend', {}],
  ['a forced push that was fetched by hand', {}, 'commit origin third --amend; git -C clone fetch -q', {}],
  ['a forced push to a shallow clone', { depth: 1 }, 'commit origin third --amend', {}],
  [
    'another remote',
    {},
    'rm -rf origin; git init -qb main origin; commit origin third; ln -s origin moved',
    { repo: 'moved' },
  ],
  ['a commit that was pushed by hand', {}, 'commit clone own; git -C origin pull -q ../clone; commit origin third', {}],
  [
    'a commit on another branch',
    {},
    'git -C clone checkout -qb own; commit clone own; commit origin third',
    { version: 'main' },
  ],
  ['a tag that is left', { version: 'v1', depth: 1 }, 'commit origin third', { version: 'main' }],
])('an update needs no force after %s', async (_name, first, change, { repo, ...second }) => {
  const { folder, shell, update } = await openClone(first);
  shell(change);

  const { after } = await update({ ...second, ...(repo && { repo: `${folder}/${repo}` }) });

  expect(`${after}\n`).toBe(shell('git -C origin rev-parse main'));
});

test('a file that git does not track is overwritten only with force', async () => {
  const { shell, update } = await openClone();
  shell('echo mine > clone/third; commit origin third');

  await expect(update()).rejects.toThrow('would be overwritten');
  expect(shell('cat clone/third')).toBe('mine\n');

  await update({ force: true });
  expect(shell('cat clone/third')).toBe('third\n');
});

test('a damaged clone does not make git work on the repository around it', async () => {
  const { shell, update } = await openClone();
  shell('mkdir -p clone/inner/.git; echo edited > clone/first');

  await expect(update({ dest: 'clone/inner', force: true })).rejects.toThrow('does not hold a whole git repository');
  expect(shell('cat clone/first')).toBe('edited\n');
});

test('a commit whose signature is refused is not checked out', async () => {
  const { shell, update } = await openClone();
  shell('commit origin unsigned');

  await expect(update({ verify_commit: true })).rejects.toThrow('Failed to verify');
  expect(shell('ls clone')).toBe('first\nsecond\n');
});

test('the password of a URL is an argument of no program, and the clone keeps it', async () => {
  const { folder, shell, run } = openFolder(
    `${COMMIT}; git init -qb main origin; commit origin first; git -C origin update-server-info`,
  );
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa("ann:it's;@secret")}`)
      return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    readFile(`${folder}/origin/.git${request.url.replace(/\?.*/, '')}`).then(
      (content) => response.end(content),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  shell(
    `printf '#!/bin/sh\\nexec strace -f -A -s 999 -e trace=execve -o ${folder}/calls /usr/bin/git "$@"' > bin/git; chmod +x bin/git`,
  );
  const params = { repo: `http://ann:it's;%40secret@127.0.0.1:${server.address().port}/`, dest: 'clone' };

  await run('git', params);
  shell(`${COMMIT}; commit origin second; git -C origin update-server-info`);

  expect(await run('git', params)).toMatchObject({ changed: true, remote_url_changed: false });
  expect(shell('ls clone; git -C clone config remote.origin.url')).toBe(`first\nsecond\n${params.repo}\n`);
  expect(shell('cat calls')).toContain('git-remote-http');
  expect(shell('cat calls')).not.toContain('secret');
});
