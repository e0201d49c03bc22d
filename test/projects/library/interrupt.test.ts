import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { embedded } from '../../support/library.js';
import { play } from '../../support/project.js';

const WAITS = 'shell: echo $$; until [ -e go ]; do sleep 0.02; done; touch done-{{ inventory_hostname }}';

/** Aborts the run at the first event of a type, and then calls `next`. */
async function interrupted(tasks, type, next = () => {}, options = {}) {
  const { start, folder } = embedded({ 'play.yml': play(tasks, 'all') });
  const stop = new AbortController();
  const run = start({ forks: 1, signal: stop.signal, ...options });
  const events = [];
  for await (const event of run) {
    events.push(event);
    if (event.type !== type || stop.signal.aborted) continue;
    stop.abort();
    next({ run, go: () => writeFileSync(`${folder}/go`, '') });
  }
  return { ...(await run.result), events, exists: (name) => existsSync(`${folder}/${name}`) };
}

test('an aborted signal lets the running task end, starts no other, and gives the recap', async () => {
  const tasks = `- ${WAITS}\n  notify: later\n- command: touch next\nhandlers: [{name: later, command: touch next}]`;

  const { exitCode, isInterrupted, hosts, events, exists } = await interrupted(tasks, 'output', ({ go }) => go());

  expect([exitCode, isInterrupted, Object.keys(hosts), hosts.a.counts.changed]).toEqual([99, true, ['a'], 1]);
  expect(['done-a', 'done-b', 'next'].map(exists)).toEqual([true, false, false]);
  expect(events.slice(-5).map(({ type }) => type)).toEqual(['interrupt', 'task-result', 'warning', 'recap', 'run-end']);
  expect(events.at(-3).message).toContain('handlers that were notified on a');
});

test('kill ends the command on the host, and fails its task even in a block with a rescue', async () => {
  const tasks = `- block:\n  - ${WAITS}\n  rescue: [{command: touch next}]`;

  const { exitCode, hosts, events, exists } = await interrupted(tasks, 'output', ({ run }) => run.kill());

  expect([exitCode, hosts.a.counts.failed, hosts.a.tasks[0].fault.code, exists('next')]).toEqual([
    99,
    1,
    'killed',
    false,
  ]);
  const pid = Number(events.find(({ type }) => type === 'output').text);
  await expect.poll(() => existsSync(`/proc/${pid}/cwd`)).toBe(false);
});

test('a loop that is cut short fails, and says how far it came', async () => {
  const { hosts } = await interrupted(`- ${WAITS}\n  loop: [1, 2, 3]`, 'output', ({ go }) => go());

  expect(hosts.a.tasks).toMatchObject([{ status: 'failed', result: { msg: 'Interrupted after 1 of 3 items.' } }]);
});

test.each([
  ['a retry', '- command: "false"\n  retries: 5\n  delay: 600', 'retry'],
  ['a pause', '- pause: {minutes: 10}', 'notice'],
  ['a question', '- pause: {prompt: Go}', 'host-start'],
])('an interruption does not wait for %s', async (_, tasks, type) => {
  const { hosts } = await interrupted(tasks, type, undefined, { prompts: { ask: () => new Promise(() => {}) } });

  expect(hosts.a.tasks).toMatchObject([{ status: 'failed', fault: { code: 'interrupted' } }]);
});

test("kill does not leave the process waiting for a child of a lookup's command", async () => {
  const command = '(touch begun; while [ -e play.yml ]; do sleep 0.05; done); true';
  const { folder, env } = embedded({ 'play.yml': play(`- debug: {msg: "{{ lookup('pipe', '${command}') }}"}`) });
  const child = spawn('tsible-playbook', ['play.yml'], { cwd: folder, env });
  await expect.poll(() => existsSync(`${folder}/begun`), { timeout: 30_000 }).toBe(true);

  for (const signal of ['SIGINT', 'SIGTERM']) child.kill(signal);

  expect((await once(child, 'exit'))[0]).toBe(99);
});

test('a signal that is already aborted runs nothing', async () => {
  const run = embedded({ 'play.yml': play('- ping:') }).start({ signal: AbortSignal.abort() });

  expect(await run.result).toMatchObject({ ok: false, exitCode: 99, hosts: {} });
});

test('the command stops at the first SIGINT, kills at the second, and prints the recap', async () => {
  const { folder, env } = embedded({ 'play.yml': play(`- ${WAITS}`) });
  const child = spawn('tsible-playbook', ['play.yml', '--stream'], { cwd: folder, env });
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (printed += text));
  const shown = (pattern) => expect.poll(() => printed, { timeout: 30_000 }).toMatch(pattern);

  await shown(/^a \| \d+$/m);
  child.kill('SIGINT');
  await shown(/Press Ctrl-C again/);
  child.kill('SIGINT');

  expect((await once(child, 'close'))[0]).toBe(99);
  expect(printed).toMatch(/PLAY RECAP \*+\na +: ok=0 .* failed=1 /);
});
