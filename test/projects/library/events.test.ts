import { once } from 'node:events';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import Ajv from 'ajv/dist/2020.js';
import { expect, onTestFinished, test } from 'vitest';
import { embedded, eventsOf, ofType } from '../../support/library.js';
import { play } from '../../support/project.js';

const schema = JSON.parse(readFileSync(new URL('../../../schema/events.schema.json', import.meta.url), 'utf8'));
const types = schema.allOf.map((branch) => branch.if.properties.type.const);

/** The published schema is open to later additions. This one is closed, so that nothing is emitted that it lacks. */
function closedValidator() {
  const closed = ([name, definition]) => [
    name,
    types.includes(name) ? definition : { ...definition, additionalProperties: false },
  ];
  const $defs = Object.fromEntries(Object.entries(schema.$defs).map(closed));
  return new Ajv().compile({ ...schema, $defs, unevaluatedProperties: false });
}

/** Sends a file byte by byte, and the rest at once when `finish` is called. */
async function slowServer() {
  const server = createServer((_request, response) => {
    response.writeHead(200, { 'content-length': 1000 });
    const drip = setInterval(() => response.write('x') && sent++, 20);
    let sent = 0;
    server.finish = () => {
      clearInterval(drip);
      response.end('x'.repeat(1000 - sent));
      server.finish = () => {};
    };
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return server;
}

const EVERYTHING = `
- include_tasks: more.yml
- copy: {content: "x\\n", dest: made}
  delegate_to: b
- command: "false"
  retries: 1
  delay: 0
  ignore_errors: true
- get_url: {url: "http://127.0.0.1:{{ port }}/file", dest: fetched}
- command: "true"
  async: 30
  poll: 1
- set_stats: {data: {n: 1.5}}
- pause:
- pause: {minutes: 10}`;

test('every type of event is as the schema says, and is plain data', async () => {
  const server = await slowServer();
  const { start } = embedded({
    'play.yml': play(EVERYTHING.trim()),
    'more.yml': '- command: echo {{ item }}\n  loop: [1]',
  });
  const stop = new AbortController();
  const onEvent = ({ type }) => (type === 'notice' ? stop.abort() : type === 'transfer' && server.finish());
  const validate = closedValidator();

  const events = await eventsOf(
    start({ diff: true, extraVars: { port: server.address().port }, signal: stop.signal, onEvent }),
  );

  const written = JSON.parse(JSON.stringify(events));
  expect(written).toEqual(events);
  expect(written.filter((event) => !validate(event))).toEqual([]);
  expect(types.filter((type) => ofType(events, type).length === 0)).toEqual(['resume', 'dropped']);
  expect(ofType(events, 'transfer').at(-1)).toMatchObject({ direction: 'download', bytes: 1000, totalBytes: 1000 });
});

test('output arrives while the command runs, a whole line or an unfinished one, with its characters whole', async () => {
  const script = "echo one; printf 'caf\\303' >&2; until [ -e go ]; do sleep 0.02; done; printf '\\251\\n' >&2";
  const { start, folder } = embedded({ 'play.yml': play(`- shell: |\n    ${script}`) });
  const seen = [];

  for await (const { type, stream, text } of start()) {
    if (type === 'output') seen.push([stream, text]);
    if (text === 'caf') writeFileSync(`${folder}/go`, '');
  }

  expect(seen.sort()).toEqual([
    ['stderr', 'caf'],
    ['stderr', 'é\n'],
    ['stdout', 'one\n'],
  ]);
});

test('a script has live output too, and no_log leaves none', async () => {
  const tasks = '- script: say.sh\n- command: echo hidden\n  no_log: true';
  const events = await eventsOf(embedded({ 'play.yml': play(tasks), 'say.sh': '#!/bin/sh\necho said\n' }).start());

  expect(ofType(events, 'output').map(({ text }) => text)).toEqual(['said\n']);
});

test('pip and apk tell what they print while they install, and not what they print when asked', async () => {
  const tasks = '- pip: {requirements: r.txt, executable: bin/pip}\n- apk: {name: a}';
  const tool = '#!/bin/sh\necho "$1"; [ "$1" != info ]\n';
  const { start, folder, env } = embedded({ 'play.yml': play(tasks), 'bin/pip': tool, 'bin/apk': tool });
  for (const name of ['pip', 'apk']) chmodSync(`${folder}/bin/${name}`, 0o755);

  const events = await eventsOf(start({ env: { ...env, PATH: `${folder}/bin:${env.PATH}` } }));

  expect(ofType(events, 'output').map(({ text }) => text)).toEqual(['install\n', 'add\n']);
});

test('progress rises through plays and batches', async () => {
  const playbook = `${play('- ping:\n- ping:\nserial: 1', 'all')}${play('- ping:\n- ping:')}`;

  const events = await eventsOf(embedded({ 'play.yml': playbook }).start());

  expect(ofType(events, 'task-start').map(({ progress }) => progress * 8)).toEqual([0, 1, 2, 3, 4, 6]);
});

test('numbers that JSON cannot hold become text, and a key __proto__ stays a key', async () => {
  const tasks = '- debug:\n    msg: {big: 9007199254740993, inf: .inf, day: 2024-02-29, 1: 1.0, __proto__: x}';

  const { hosts } = await embedded({ 'play.yml': play(tasks) }).start().result;

  expect(JSON.stringify(hosts.a.tasks[0].result.msg)).toBe(
    '{"1":1,"big":"9007199254740993","inf":"inf","day":"2024-02-29","__proto__":"x"}',
  );
});
