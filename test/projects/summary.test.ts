import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { embedded, tasksOn } from '../support/library.js';
import { play } from '../support/project.js';

test('equal failures go together on standard error, each with its place, its includes and the end of its output', () => {
  const { run } = embedded({
    hosts: 'web[1:3]\n[all:vars]\nansible_connection=local',
    'play.yml': play(
      '- {fail: , ignore_errors: true}\n- {block: [{fail: }], rescue: [{ping: }]}\n- include_role: {name: r}',
      'all',
    ),
    'roles/r/tasks/main.yml': '- import_tasks: more.yml',
    'roles/r/tasks/more.yml': `- {name: Odd, fail: {msg: No.}, loop: [x], when: inventory_hostname == 'web2'}\n- name: Build\n  shell: seq 6 >&2; printf '{{ inventory_hostname }}\\033[0m' >&2; exit 3`,
  });

  const { stdout, stderr } = run('tsible-playbook play.yml -f 1');

  expect(stderr).toBe(`FAILED: r : Odd (item=x)
  on web2
  in roles/r/tasks/more.yml:1
  from roles/r/tasks/main.yml:1
  from play.yml:6
  No.

FAILED: r : Build
  on web1, web3
  in roles/r/tasks/more.yml:2
  from roles/r/tasks/main.yml:1
  from play.yml:6
  non-zero return code (rc 3)
  | 3
  | 4
  | 5
  | 6
  | web1\\x1b[0m

`);
  expect(stdout.trimEnd()).toMatch(/ignored=1$/);
});

test('a run that fails on no host has no summary, and no_log leaves only the place and the kind', () => {
  const { run } = embedded({
    'play.yml': play('- {command: ls MARKER, no_log: true, ignore_errors: "{{ lenient }}"}'),
  });

  expect(run('tsible-playbook play.yml -e lenient=true').stderr).toBe('');
  expect(run('tsible-playbook play.yml -e lenient=false').stderr).toBe(
    'FAILED: command\n  on a\n  in play.yml:4\n  The details (task-failed) are hidden by no_log.\n\n',
  );
});

async function failureOf(task, files = {}) {
  const { start, run } = embedded(files);
  run('chmod +x tool');
  return (await start({ playbook: tasksOn(task) }).result).hosts.a.tasks[0];
}

async function server(respond) {
  const listening = createServer(respond).listen(0, '127.0.0.1');
  await once(listening, 'listening');
  onTestFinished(() => listening.close());
  return `127.0.0.1:${listening.address().port}`;
}

test.each(['command', 'shell'])(
  "%s of a program for another CPU names both CPUs, and leaves the result's keys",
  async (module) => {
    const tool = readFileSync('/bin/true');
    tool.writeUInt16LE(22, 18);

    const { fault, result } = await failureOf({ [module]: './tool' }, { tool });

    expect(fault).toMatchObject({
      cause: 'foreign-program',
      hint: expect.stringMatching(/^\.\/tool is built for s390x, and this host is \w+\./),
    });
    expect(JSON.stringify(result)).not.toContain('s390x');
  },
);

test('a download that is a web page is told for one', async () => {
  expect((await failureOf({ command: './tool' }, { tool: '<html>Not Found</html>' })).fault.hint).toMatch(
    /^\.\/tool is a web page/,
  );
});

test('a URL that is gone is told from a network that is down', async () => {
  const address = await server((_, response) => response.writeHead(404).end());

  const { fault } = await failureOf({ get_url: { url: `http://${address}/master/x.yaml?token=secret`, dest: 'x' } });

  expect(fault).toMatchObject({
    cause: 'gone-url',
    hint: expect.stringContaining(`reached ${address}, which answered 404: there is nothing at /master/x.yaml. `),
  });
});

test.each([
  ['GET', 'This task is safe to retry'],
  ['POST', 'The request may have been carried out'],
])('after a dropped %s, the hint says whether to retry', async (method, advice) => {
  const address = await server(({ socket }) => socket.destroy());

  const { fault } = await failureOf({ uri: { url: `http://${address}/`, method } });

  expect(fault).toMatchObject({
    cause: 'dropped-connection',
    hint: expect.stringContaining(`It accepts connections now. ${advice}`),
  });
});

test('a sign that the host does not bear out gives no hint', async () => {
  const { fault } = await failureOf({
    shell: 'echo "/bin/true: Exec format error"; echo "Could not resolve host: localhost"; exit 1',
  });

  expect([fault.cause, fault.hint]).toEqual([undefined, undefined]);
});

test.each([
  ['a 404 that may be of either address', 'echo "returned error: 404"; : http://127.0.0.1/a http://127.0.0.1/b'],
  ["another program's lock", 'echo "Failed to lock the state file"'],
])('%s gives no hint', async (_, command) => {
  expect((await failureOf({ shell: `${command}; exit 1` })).fault.hint).toBeUndefined();
});

test('a kind of an added group under k8s.io is not blamed on the release', async () => {
  const { fault } = await failureOf({
    shell: `echo 'no matches for kind "Gateway" in version "gateway.networking.k8s.io/v1"'; exit 1`,
  });

  expect(fault.hint).toMatch(/Install its CustomResourceDefinition first\.$/);
});

test('failures go together whatever letters their hosts have, and stay apart if a version differs', () => {
  const { run } = embedded({
    hosts: 'a v=1.1\ne v=1.1\no v=1.2\n[all:vars]\nansible_connection=local',
    'play.yml': play('- fail: {msg: "Release {{ v }} is too old"}', 'all'),
  });

  expect(run('tsible-playbook play.yml -f 1').stderr.match(/(?<=^ {2}on ).*/gm)).toEqual(['a, e', 'o']);
});
