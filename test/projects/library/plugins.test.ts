import { existsSync, writeFileSync } from 'node:fs';
import { defineFilter, defineLookup, defineModule } from 'tsible';
import { expect, test } from 'vitest';
import { embedded, tasksOn } from '../../support/library.js';
import { play } from '../../support/project.js';

const lastTask = async (run) => (await run.result).hosts.a.tasks.at(-1);

const echo = defineModule({
  name: 'acme.tools.echo',
  params: {
    count: { type: 'int', default: 1, aliases: ['n'] },
    state: { choices: ['up', 'down'], required: true },
    ports: { type: 'list', elements: 'int' },
    labels: { type: 'dict' },
    token: { secret: true },
  },
  run: ({ params }) => ({ changed: true, ...params }),
});

test('a module gets its parameters converted to their types, and a secret one is masked', async () => {
  const playbook = tasksOn({ echo: { n: '3', state: 'up', ports: '80,443', labels: 'a=b', token: 'hunter22' } });

  const { result } = await lastTask(embedded().start({ playbook, modules: [echo] }));

  expect(result).toMatchObject({
    count: 3,
    ports: [80, 443],
    labels: { a: 'b' },
    token: 'VALUE_SPECIFIED_IN_NO_LOG_PARAMETER',
  });
});

test('a module refuses a wrong choice, and is skipped in check mode unless it supports that', async () => {
  const run = (state, check) =>
    embedded().start({ playbook: tasksOn({ 'acme.tools.echo': { state } }), modules: [echo], check });

  expect((await lastTask(run('upp', false))).fault).toMatchObject({
    code: 'option-invalid',
    hint: "Did you mean 'up'?",
  });
  expect((await lastTask(run('up', true))).status).toBe('skipped');
});

test('a module reads files, runs programs and calls other modules', async () => {
  const bump = defineModule({
    name: 'bump',
    async run({ host, runModule }) {
      const { stdout } = await host.run(['tr', '0-8', '1-9'], { stdin: (await host.readFile('counter')) ?? '0' });
      return runModule('copy', { dest: 'counter', content: stdout });
    },
  });
  const { start, read } = embedded();

  await start({ playbook: tasksOn({ bump: null }, { bump: null }), modules: [bump] }).result;

  expect(read('counter')).toBe('2');
});

test.each([
  ['throws', () => Promise.reject(new Error('No such queue.')), 'No such queue.'],
  ['returns nothing', () => {}, 'The module odd must return an object, such as { changed: false }.'],
  ['returns what is no data', () => ({ at: new Map() }), 'The result of odd.at is of the type Map, which is not data.'],
  [
    'calls one that fails',
    ({ runModule }) => runModule('command', { cmd: 'false' }),
    expect.stringContaining('non-zero'),
  ],
  [
    'gives a command an unknown option',
    ({ host }) => host.run(['true'], { timeout: 1 }),
    "host.run's options has no field 'timeout'.",
  ],
  ['gives text for a flag', () => ({ changed: 'no' }), "'changed' in the result of odd must be true or false."],
  ['never ends', () => new Promise(() => {}), 'Timed out after 1 second(s).'],
])('a module that %s fails its task', async (_, run, message) => {
  const task = await lastTask(
    embedded().start({ playbook: tasksOn({ odd: null, timeout: 1 }), modules: [{ name: 'odd', run }] }),
  );

  expect([task.status, task.fault.message]).toEqual(['failed', message]);
});

test('a task waits for the commands that its module has begun, and refuses those that come after it', async () => {
  let late = () => {};
  const hasty = defineModule({
    name: 'hasty',
    run({ host }) {
      late = () => host.run(['touch', 'late']);
      return Promise.all([host.run(['sh', '-c', 'sleep 0.2; touch begun']), Promise.reject(new Error('No.'))]);
    },
  });
  const { start, folder } = embedded();

  await start({ playbook: tasksOn({ hasty: null }), modules: [hasty] }).result;

  await expect(late()).rejects.toMatchObject({ code: 'task-ended' });
  expect([existsSync(`${folder}/begun`), existsSync(`${folder}/late`)]).toEqual([true, false]);
});

test('the default of a path is expanded on the host, like one that is given', async () => {
  const where = { name: 'where', params: { file: { type: 'path', default: '~/x' } }, run: ({ params }) => params };
  const { start, folder } = embedded();

  const { result } = await lastTask(start({ playbook: tasksOn({ where: null }), modules: [where] }));

  expect(result.file).toBe(`${folder}/x`);
});

test.each([{ elements: 'int' }, { type: 'int', choices: ['1'] }])(
  'the parameter %j is refused, since a part of it would have no effect',
  async (n) => {
    const run = embedded().start({ playbook: tasksOn(), modules: [{ name: 'odd', params: { n }, run: () => ({}) }] });

    await expect(run.result).rejects.toMatchObject({
      code: 'option-invalid',
      message: expect.stringContaining('params.n has'),
    });
  },
);

test('a filter and a lookup get finished data and typed parameters, and what they give is not rendered', async () => {
  const pick = defineFilter({
    name: 'pick',
    input: { type: 'dict' },
    params: { key: { required: true }, times: { type: 'int', default: 1 } },
    apply: (dict, { key, times }) => dict[key].repeat(times),
  });
  let calls = 0;
  const braces = defineLookup({ name: 'braces', run: async (terms) => terms.map((term) => `{{ ${term}${++calls} }}`) });
  const msg = "{{ [d | pick('k', times='2'), missing | pick('k') | default('none'), lookup('braces', 'x')] }}";
  const playbook = tasksOn({ debug: { msg }, vars: { d: { k: '{{ inventory_hostname }}' } } });

  const { result } = await lastTask(embedded().start({ playbook, filters: [pick], lookups: [braces] }));

  expect(result.msg).toEqual(['aa', 'none', '{{ x1 }}']);
});

test('an async filter fails its task, and its rejection does not end the process', async () => {
  const filters = [{ name: 'later', apply: () => Promise.reject(new Error('No.')) }];

  const { fault } = await lastTask(
    embedded().start({ playbook: tasksOn({ debug: { msg: '{{ 1 | later }}' } }), filters }),
  );

  expect(fault.message).toContain('a filter cannot be async');
});

test("one run's plugins are unknown to the next", async () => {
  const { start } = embedded();
  const playbook = tasksOn({ echo: { state: 'up' } });

  expect((await start({ playbook, modules: [echo] }).result).ok).toBe(true);
  await expect(start({ playbook }).result).rejects.toMatchObject({ exitCode: 4 });
});

test('the commands load JavaScript from beside the playbook and from roles, and it outranks a shipped module', () => {
  const { run } = embedded({
    'play.yml': play('- include_role: {name: r}\n- ping:\n  register: own\n- debug: {msg: "{{ own.ping | loud }}"}'),
    'library/ping.js': "import { word } from './_words.js';\nexport default { run: () => ({ ping: word }) };",
    'library/_words.js': "export const word = 'mine';",
    'roles/r/tasks/main.yml': '- ansible.builtin.ping:',
    'roles/r/filter_plugins/loud.cjs': 'module.exports = { apply: (text) => text.toUpperCase() };',
  });

  expect(run()).toMatchObject({ status: 0, stdout: expect.stringContaining('"msg": "MINE"'), stderr: '' });
});

test('a file that is edited is loaded again by the next run', async () => {
  const source = (word) => `export default { run: () => ({ word: '${word}' }) };`;
  const { start, folder } = embedded({ 'play.yml': play('- say:'), 'library/say.mjs': source('old') });
  await start().result;

  writeFileSync(`${folder}/library/say.mjs`, source('new'));

  expect((await lastTask(start())).result.word).toBe('new');
});

test('a Node program in library is for the host, and does not run on the controller', () => {
  const program = "#!/usr/bin/env node\nrequire('fs').writeFileSync('ran', '');";
  const { run, folder } = embedded({ 'play.yml': play('- ping:'), 'library/tool.js': program });

  expect([run().status, existsSync(`${folder}/ran`)]).toEqual([0, false]);
});

test.each([
  ['export default {\n  run() {\n    return (;\n  },\n};', "Unexpected token ';'", 3],
  ['\nconst a = missing();\nexport default {};', 'missing is not defined', 2],
  ['\nexport default { parms: {}, run() {} };', "Did you mean 'params'?", 2],
  ['export const run = () => {};', 'The default export is required.', 1],
])('a broken plugin is named with its line: %j', (source, message, line) => {
  const { status, stderr } = embedded({ 'play.yml': play('- ping:'), 'library/bad.js': source }).run();

  expect([status, stderr]).toEqual([4, expect.stringContaining(`Origin: library/bad.js:${line}:1`)]);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('    at ');
});
