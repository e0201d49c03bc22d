import { existsSync } from 'node:fs';
import { inspect } from 'node:util';
import { runModule, runPlaybook, TsibleError, trustTemplate } from 'tsible';
import { expect, test } from 'vitest';
import { embedded, eventsOf, ofType, tasksOn } from '../../support/library.js';
import { play } from '../../support/project.js';

const messageOf = async (run) => (await run.result).hosts.a.tasks.at(-1).result.msg;

test('a failed host is a result, with its counts, position, duration and attempts', async () => {
  const tasks = '- command: test {{ inventory_hostname }} = a\n  retries: 2\n  delay: 0\n- ping:';
  const { start, folder } = embedded({ 'play.yml': play(tasks, 'all') });

  const { ok, exitCode, hosts } = await start().result;

  expect([ok, exitCode]).toEqual([false, 2]);
  expect(hosts.a.counts).toEqual({ ok: 2, changed: 1, unreachable: 0, failed: 0, skipped: 0, rescued: 0, ignored: 0 });
  expect(hosts.b.tasks).toMatchObject([
    {
      host: 'b',
      status: 'failed',
      attempts: 3,
      durationMs: expect.any(Number),
      result: { rc: 1 },
      task: { action: 'ansible.builtin.command', position: { file: `${folder}/play.yml`, line: 4, column: 5 } },
    },
  ]);
});

test('a playbook and an inventory may be objects, whose templates are rendered', async () => {
  const inventory = {
    web: { hosts: { a: { port: 80 } }, vars: { url: 'http://{{ inventory_hostname }}:{{ port }}' } },
  };

  const run = embedded().start({ inventory, playbook: tasksOn({ debug: { msg: '{{ url }}' } }) });

  expect(await messageOf(run)).toBe('http://a:80');
});

test('extra variables are data, unless they are marked or are text as -e takes it', async () => {
  const { start, folder } = embedded();
  const playbook = tasksOn({ debug: { msg: '{{ [data, marked, words] }}' } });
  const data = { nested: ["{{ lookup('pipe', 'touch ran') }}"] };

  const run = start({ playbook, extraVars: [{ data, marked: trustTemplate('{{ 1 + 1 }}') }, 'words={{1+2}}'] });

  expect(await messageOf(run)).toEqual([data, 2, 3]);
  expect(existsSync(`${folder}/ran`)).toBe(false);
});

test('limit, tags and check choose what runs', async () => {
  const tasks = '- copy: {content: x, dest: made}\n  tags: [wanted]\n- fail:';
  const { start, folder } = embedded({ 'play.yml': play(tasks, 'all') });

  const { ok, hosts } = await start({ limit: ['b'], tags: 'wanted', check: true, diff: true }).result;

  expect([ok, Object.keys(hosts), existsSync(`${folder}/made`)]).toEqual([true, ['b'], false]);
  expect(hosts.b.tasks[0].diff).toContain('@@ -0,0 +1 @@\n+x');
});

test('the result of a loop has the diff of each item', async () => {
  const { start } = embedded({ hosts: 'a ansible_connection=local' });
  const playbook = tasksOn({ copy: { dest: '{{ item }}', content: '{{ item }}\n' }, loop: ['x', 'y'] }, { ping: null });

  const { hosts } = await start({ playbook, check: true, diff: true }).result;

  const [loop, plain] = hosts.a.tasks;
  expect(loop.items.map(({ label, diff }) => [label, diff.match(/^\+\w$/m)[0]])).toEqual([
    ['x', '+x'],
    ['y', '+y'],
  ]);
  expect(plain).not.toHaveProperty('items');
});

test('an empty list as the limit is no host, not every host', async () => {
  const run = embedded({ 'play.yml': play('- ping:') }).start({ limit: [] });

  await expect(run.result).rejects.toMatchObject({ code: 'limit-empty' });
});

test('settings outrank ansible.cfg and the environment', async () => {
  const { start, env } = embedded({ 'ansible.cfg': '[defaults]\nforks = 2\nremote_user = file\ntimeout = 3' });
  const playbook = tasksOn({
    debug: { msg: "{{ q('config', 'DEFAULT_FORKS', 'DEFAULT_REMOTE_USER', 'DEFAULT_TIMEOUT') }}" },
  });

  const run = start({ playbook, env: { ...env, ANSIBLE_FORKS: '3' }, forks: 4, settings: { timeout: null } });

  expect(await messageOf(run)).toEqual([4, 'file', 10]);
});

test.each([
  [{ extravars: {} }, 'option-unknown', "Did you mean 'extraVars'?"],
  [{ playbook: undefined }, 'option-missing', undefined],
  [{ playbook: [] }, 'option-invalid', undefined],
  [{ check: 'yes' }, 'option-invalid', undefined],
  [{ forks: 0 }, 'option-invalid', undefined],
  [{ cwd: '/no/such/folder' }, 'option-invalid', undefined],
  [{ cwd: '/dev/null/below' }, 'option-invalid', undefined],
  [{ vaultPassword: '' }, 'option-invalid', undefined],
  [{ reports: [{ format: 'xml', write() {} }] }, 'option-invalid', undefined],
  [{ settings: { fork: 3 } }, 'setting-unknown', "Did you mean 'forks'?"],
  [{ settings: { forks: 'many' } }, 'setting-invalid', undefined],
  [{ extraVars: { when: new Date() } }, 'data-invalid', expect.any(String)],
])('the options %o reject with the code %s', async (options, code, hint) => {
  const error = await embedded({ 'play.yml': play('- ping:') })
    .start(options)
    .result.catch((thrown) => thrown);

  expect(error).toBeInstanceOf(TsibleError);
  expect(error).toMatchObject({ code, hint, exitCode: 5 });
});

test('no options at all reject too, and do not throw', async () => {
  const error = await runPlaybook().result.catch((thrown) => thrown);

  expect(inspect(error)).toMatch(/^TsibleError: options is required.*code: 'option-missing'/s);
});

test('a mistake in a file ends the events with its position, and rejects the result', async () => {
  const { start, folder } = embedded({ 'play.yml': play('- ping:\n  wen: true') });
  const position = { file: `${folder}/play.yml`, line: 5, column: 5 };
  const events = [];

  const run = start();
  const reading = (async () => {
    for await (const event of run) events.push(event);
  })();

  await expect(reading).rejects.toMatchObject({ name: 'TsibleError', exitCode: 4, position });
  await expect(run.result).rejects.toMatchObject({ position });
  expect(events).toMatchObject([{ type: 'run-end', exitCode: 4, fault: { position } }]);
});

test('a listener that throws stops the run, which fails with its error', async () => {
  const { start, folder } = embedded({ 'play.yml': play('- command: touch first\n- command: touch second') });
  const cause = new Error('full');
  const onEvent = ({ type }) => {
    if (type === 'host-start') throw cause;
  };

  await expect(start({ onEvent }).result).rejects.toMatchObject({ code: 'listener-failed', cause });
  expect([existsSync(`${folder}/first`), existsSync(`${folder}/second`)]).toEqual([true, false]);
});

test('an async listener that rejects stops the run in the same way, and not the process', async () => {
  const { start, folder } = embedded({ 'play.yml': play('- command: touch first\n- command: touch second') });
  const cause = new Error('full');
  const onEvent = async ({ type }) => type === 'host-start' && Promise.reject(cause);

  await expect(start({ onEvent }).result).rejects.toMatchObject({ code: 'listener-failed', cause });
  expect(existsSync(`${folder}/second`)).toBe(false);
});

test.each(['text', 'jsonl', 'json', 'junit'])(
  'a %s report whose async write rejects fails the run, and not the process',
  async (format) => {
    const cause = new Error('full');
    const run = embedded({ 'play.yml': play('- ping:') }).start({
      reports: [{ format, write: () => Promise.reject(cause) }],
    });
    await expect(run.result).rejects.toMatchObject({ code: 'listener-failed', cause });
  },
);

test('a json report is written in one piece, unless it is streaming', async () => {
  const [whole, pieces] = [[], []];
  const reports = [
    { format: 'json', write: (text) => whole.push(text) },
    { format: 'json', write: (text) => pieces.push(text), isStreaming: true },
  ];

  await embedded({ 'play.yml': play('- ping:') }).start({ reports }).result;

  expect([whole.length, pieces.length > 1]).toEqual([1, true]);
  expect(JSON.parse(pieces.join('')).stats).toEqual(JSON.parse(whole[0]).stats);
});

test.each([{ slice: '3/2' }, { extraVars: { when: new Date() } }])(
  'a listener and a report hear of a run that %o keeps from starting',
  async (options) => {
    const heard = [];
    const reports = [{ format: 'junit', write: (xml) => heard.push(xml) }];

    const run = embedded().start({ ...options, reports, onEvent: ({ type }) => heard.push(type) });

    await expect(run.result).rejects.toMatchObject({ exitCode: 5 });
    expect(heard).toEqual([expect.stringContaining('errors="1"'), 'run-end']);
  },
);

test('a reader that leaves early does not end the run, and there is no second reader', async () => {
  const run = embedded({ 'play.yml': play('- ping:\n- ping:') }).start();

  for await (const _ of run) break;

  expect((await run.result).hosts.a.counts.ok).toBe(2);
  await expect(eventsOf(run)).rejects.toMatchObject({ code: 'events-taken' });
});

test('with no reader, the oldest events are dropped and counted, and the result is whole', async () => {
  const flood = '- shell: head -c 4000000 /dev/zero | tr "\\0" x\n  loop: "{{ range(5) }}"';
  const run = embedded({ 'play.yml': play(flood) }).start();

  const { ok } = await run.result;
  const events = await eventsOf(run);

  expect([ok, events[0].type, events.at(-1).type]).toEqual([true, 'dropped', 'run-end']);
  expect(ofType(events, 'playbook-start')).toEqual([]);
});

test('prompts are asked of the caller, and with none they take their defaults', async () => {
  const tasks = '- pause: {prompt: Go}\n  register: go\n- debug: {msg: "{{ who }} {{ go.user_input }}"}';
  const { start } = embedded({ 'play.yml': play(`${tasks}\nvars_prompt: [{name: who, default: nobody}]`) });
  const asked = [];
  const ask = ({ kind, isSecret }) => `answer${asked.push([kind, isSecret])}`;

  expect(await messageOf(start({ prompts: { ask } }))).toBe('answer1 answer2');
  expect(asked).toEqual([
    ['variable', true],
    ['pause', false],
  ]);
  expect(await messageOf(start())).toBe('nobody ');
});

test('one module runs on the hosts of a pattern, and its arguments are data', async () => {
  const { options } = embedded();

  const { hosts } = await runModule({ ...options, hosts: 'b', module: 'command', args: { argv: ['echo', '{{ 1 }}'] } })
    .result;

  expect(hosts).toMatchObject({ b: { tasks: [{ status: 'changed', result: { stdout: '{{ 1 }}' } }] } });
});
