// Temporary folders on a real host: those of a lost run go, and those of a run that is still going stay.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { play, project } from '../../support/project.js';
import { startNamespaces } from '../../support/real-hosts.js';
import { openHost } from '../faults/host.js';

let lab: Awaited<ReturnType<typeof startNamespaces>>;
let host: ReturnType<typeof openHost>;
beforeAll(async () => {
  lab = await startNamespaces(1, ['--no-python']);
  host = openHost(lab.hosts[0]);
  // The first tar of a test waits until the test lets it go on.
  host.sh(`printf '#!/bin/sh\\n! mkfifo /var/tmp/gate 2>/dev/null || read _ < /var/tmp/gate\\nexec /usr/bin/tar "$@"\\n' > /usr/local/bin/tar
    chmod 755 /usr/local/bin/tar`);
});
afterAll(() => lab?.stop());

const folders = () => host.sh('ls -A /tmp').split('\n').filter(Boolean);

/** Another controller cannot see the processes of this one, so it has only the host to go by. */
const NEXT_RUNS = { 'the same controller': '', 'another controller': 'unshare --pid --fork --mount-proc' };

test.each(Object.keys(NEXT_RUNS))('%s removes a folder only once its run is lost', async (controller) => {
  const { folder, env, run, runAsync } = project({
    'unpack.yml': play('- unarchive: {src: release.tar, dest: /home/deploy}', 'all'),
    'next.yml': play('- ping:', 'all'),
  });
  run('tar -cf release.tar hosts');
  host.sh('rm -f /var/tmp/gate');
  const next = async () =>
    expect(await runAsync(`${NEXT_RUNS[controller]} tsible-playbook -i ${lab.inventory} next.yml`)).toMatchObject({
      status: 0,
    });
  const first = spawn('tsible-playbook', ['-i', lab.inventory, 'unpack.yml'], { cwd: folder, env, stdio: 'ignore' });
  await expect.poll(() => host.sh('ls /var/tmp'), { timeout: 60_000 }).toContain('gate');

  await next();
  expect(folders()).toHaveLength(1);

  first.kill('SIGKILL');
  await once(first, 'exit');
  host.sh('echo > /var/tmp/gate');
  await expect.poll(host.sessions, { timeout: 60_000 }).toEqual([]);
  expect(folders()).toHaveLength(1);
  await next();
  expect(folders()).toEqual([]);
});
