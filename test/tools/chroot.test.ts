import { expect, test } from 'vitest';
import { play } from '../support/project.js';
import { projectUnder } from '../support/tools.js';

test('community.general.chroot runs tasks inside a tree, which needs neither Python nor sudo', () => {
  const { run, read } = projectUnder('tsible', {
    hosts: 'a ansible_connection=community.general.chroot ansible_host="{{ playbook_dir }}/image"',
    'play.yml': play('- {shell: echo inside > /built, become: true}\n- lineinfile: {path: /built, line: edited}'),
    // The mounts are read-only, and end with their namespace.
    build: `#!/bin/sh -e
mkdir -p image/usr image/dev image/tmp
mount -o bind,ro /usr image/usr
mount -o bind,ro /dev image/dev
for name in bin sbin lib lib64; do ln -s usr/$name image/$name; done
ansible-playbook play.yml
`,
  });
  expect(run('unshare --mount ./build')).toMatchObject({ status: 0, stderr: '' });
  expect(read('image/built')).toBe('inside\nedited\n');
});
