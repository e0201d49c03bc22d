// The engine's client is a stand-in here, which notes its arguments and runs the program on this machine.
import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

const CLIENT = `#!/bin/sh
echo "\${0##*/} $*" >>calls
while [ "$1" != -- ]; do shift; done
[ "$2" != stopped ] || { echo 'Error response from daemon: Container stopped is not running' >&2; exit 1; }
exec "$3"
`;

function runOn(host, tasks = '- ping:\n- copy: {content: text, dest: written}') {
  const made = project({ hosts: host, 'bin/docker': CLIENT, 'bin/podman': CLIENT, 'play.yml': play(tasks, 'all') });
  return { ...made, ...made.run('PATH=$PWD/bin:$PATH tsible-playbook play.yml') };
}

test.each([
  ['web ansible_connection=docker', 'docker exec --interactive -- web /bin/sh'],
  [
    `web ansible_connection=community.docker.docker ansible_host=other ansible_docker_host=web-1 ansible_user=app
    ansible_docker_extra_args='--context far' ansible_docker_working_dir=/srv ansible_docker_privileged=yes
    ansible_docker_extra_env='{"A": "b c"}'`,
    'docker --context far exec --interactive --user=app --workdir=/srv --privileged --env=A=b c -- web-1 /bin/sh',
  ],
  ['web ansible_connection=podman ansible_host=web-1', 'podman exec --interactive -- web-1 /bin/sh'],
  [
    'web ansible_connection=containers.podman.podman ansible_podman_executable=docker ansible_podman_extra_args=--remote',
    'docker --remote exec --interactive -- web /bin/sh',
  ],
])('%s runs every task in one exec', (host, call) => {
  const { status, output, read } = runOn(host.replaceAll('\n', ''));

  expect(status, output).toBe(0);
  expect([read('calls'), read('written')]).toEqual([`${call}\n`, 'text']);
});

test.each([
  ['stopped ansible_connection=docker', 'Container stopped is not running'],
  ['web ansible_connection=podman ansible_podman_executable=absent', 'Cannot start absent'],
])('%s is unreachable, with the reason', (host, reason) => {
  const { status, output } = runOn(host);

  expect([status, output]).toEqual([4, expect.stringContaining(reason)]);
});

test('synchronize says that it cannot reach a container', () => {
  const { output } = runOn('web ansible_connection=docker', '- synchronize: {src: bin, dest: copied}');

  expect(output).toContain('synchronize cannot reach a host through docker');
});
