import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { embedded, tasksOn } from '../support/library.js';

/** Runs one loop as the first task on a host, where items are read ahead from the start. */
async function runLoop(task, files = {}) {
  const { start, folder } = embedded({ hosts: 'a ansible_connection=local', ...files });
  const { hosts } = await start({ playbook: tasksOn(task) }).result;
  const [{ result, roundTrips }] = hosts.a.tasks;
  const statuses = result.results.map((item) => ['failed', 'skipped', 'changed'].find((key) => item[key]) ?? 'ok');
  return { items: result.results, statuses, roundTrips, read: (name) => readFileSync(join(folder, name), 'utf8') };
}

const absent = { file: { path: '{{ item }}', state: 'absent' } };

test('items that change nothing share their round trips, skipped ones among them', async () => {
  const { statuses, roundTrips } = await runLoop({ ...absent, loop: ['a', 'b', 'c', 'd'], when: "item != 'b'" });
  expect([statuses, roundTrips]).toEqual([['ok', 'skipped', 'ok', 'ok'], 1]);
  expect((await runLoop({ ...absent, loop: '{{ range(120) | list }}' })).roundTrips).toBe(4);
});

test('an item that changes something voids what was read for the later ones', async () => {
  const { statuses } = await runLoop({
    file: { path: '{{ item[0] }}', state: '{{ item[1] }}' },
    loop: [
      ['other', 'absent'],
      ['made', 'directory'],
      ['made', 'absent'],
    ],
  });
  expect(statuses).toEqual(['ok', 'changed', 'changed']);
});

test('a later item does not fail for the lack of what an earlier one makes', async () => {
  const { statuses } = await runLoop({
    file: { path: 'made', state: '{{ item }}' },
    loop: ['absent', 'touch', 'file'],
  });
  expect(statuses).toEqual(['ok', 'changed', 'ok']);
});

test.each(['last.item', "vars['last'].item", "lookup('vars', 'last', default={}).item"])(
  'an item sees the result of the one before it through %s',
  async (previous) => {
    const task = { copy: { dest: '{{ item }}', content: `{{ ${previous} | default('none') }}` }, register: 'last' };
    const { statuses, read } = await runLoop({ ...task, loop: ['a', 'b'] }, { a: 'none', b: 'none' });
    expect([statuses, read('b')]).toEqual([['ok', 'changed'], 'a']);
  },
);

test('a template file sees the result of the item before', async () => {
  const task = { template: { src: 'source', dest: '{{ item }}' }, register: 'last', loop: ['a', 'b'] };
  const { read } = await runLoop(task, { source: "{{ last.item | default('none') }}", a: 'none', b: 'none' });
  expect(read('b')).toBe('a');
});

test.each(['strict', 'ignore'])('a lookup with errors=%s runs once for each item, in its turn', async (errors) => {
  const path = `none{{ lookup('pipe', 'echo ' ~ item ~ ' >>log', errors='${errors}') }}`;
  const { read } = await runLoop({ stat: { path }, loop: [1, 2, 3] });
  expect(read('log')).toBe('1\n2\n3\n');
});

test('a lookup between two items voids what was read for the second', async () => {
  const changed_when = "lookup('pipe', 'touch b') == 'never'";
  const { items } = await runLoop({ stat: { path: '{{ item }}' }, changed_when, loop: ['a', 'b', 'c'] });
  expect(items.map(({ stat }) => stat.exists)).toEqual([false, true, false]);
});

test('each item is read with its own environment', async () => {
  const task = { stat: { path: '$NAME' }, environment: { NAME: '{{ item }}' }, loop: ['a', 'b', 'a'] };
  const { items } = await runLoop(task, { b: '' });
  expect(items.map(({ stat }) => stat.exists)).toEqual([false, true, false]);
});

test('retries are still made', async () => {
  const { items } = await runLoop({ slurp: { src: '{{ item }}' }, retries: 2, delay: 0, loop: ['a', 'b'] });
  expect(items.map(({ attempts }) => attempts)).toEqual([2, 2]);
});

test('any loop of edits ends as it does when each item waits for its turn', async () => {
  const edit = fc.record({
    path: fc.constantFrom('a', 'b'),
    line: fc.constantFrom('x', 'y'),
    state: fc.constantFrom('present', 'absent', 'absent', 'absent'),
  });
  const { start, folder } = embedded({ hosts: 'a ansible_connection=local' });
  let count = 0;
  async function outcome(loop, loop_control) {
    const place = join(folder, `run${count++}`);
    mkdirSync(place);
    const lineinfile = { path: `${place}/{{ item.path }}`, line: '{{ item.line }}', state: '{{ item.state }}' };
    const task = { lineinfile: { ...lineinfile, create: true }, loop, loop_control };
    const [{ result }] = (await start({ playbook: tasksOn(task) }).result).hosts.a.tasks;
    const files = readdirSync(place).map((name) => [name, readFileSync(join(place, name), 'utf8')]);
    return { files, items: result.results.map(({ changed, msg }) => [changed, msg]) };
  }
  const property = fc.asyncProperty(fc.array(edit, { minLength: 8, maxLength: 20 }), async (loop) => {
    expect(await outcome(loop, {})).toEqual(await outcome(loop, { break_when: false }));
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
});
