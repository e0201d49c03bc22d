import { expect, test } from 'vitest';
import { outcomesOf } from './outcomes.js';

const PATH = '/srv/case/0/a';
const FILE = { type: 'file', uid: 0, gid: 0, mode: '0644', checksum: 'sum' };
const stateWith = (files) => ({ files, passwd: 'root:x:0:0::/root:/bin/sh\n', shadow: '', group: 'root:x:0:\n' });
const report = (value) => `REPORT ${Buffer.from(JSON.stringify(value)).toString('base64')}`;

/** The run makes one file. With no arguments, the plan has foreseen just that. */
function compare({ answer = 'change', result = { changed: true }, mode = '0644', checksum = 'sum', ...rest } = {}) {
  const { paths = [PATH], left = {} } = rest;
  const fields = Object.entries({ type: 'file', mode, owner: 'root', group: 'root' }).map(([name, after]) => ({
    name,
    after,
  }));
  const plan = {
    tasks: ['case0_step0', 'reporter0'].map((name, id) => ({ id, name })),
    hosts: {
      h1: {
        answers: [{ task: 0, answer }],
        changes: paths.map((name) => ({ kind: 'file', name, action: 'create', fields, checksum })),
      },
      reporter0: { answers: [{ task: 1, fault: { message: report([result]) } }] },
    },
  };
  const runOutput = `fatal: [reporter0]: ${report([{ changed: true }])}`;
  const states = { before: stateWith({}), afterPlan: stateWith(left), after: stateWith({ [PATH]: FILE }) };
  const sides = outcomesOf([{ steps: [{}] }], 'h1', { ...states, plan, runOutput });
  return sides.map(([{ detail: _, ...outcome }]) => outcome);
}

test('a right plan has the outcome of the run', () => {
  const [run, plan] = compare();

  expect(plan).toEqual(run);
});

test.each([
  ['a wrong answer', { answer: 'no-change' }],
  ['an unknown answer', { answer: 'unknown' }],
  ['a failure that does not happen', { result: { failed: true } }],
  ['a wrong mode', { mode: '0600' }],
  ['wrong content', { checksum: 'other' }],
  ['a path too few', { paths: [] }],
  ['a path too many', { paths: [PATH, '/srv/case/0/b'] }],
  ['a write to the host', { left: { [PATH]: FILE } }],
])('a plan with %s differs from the run', (_, fault) => {
  const [run, plan] = compare(fault);

  expect(plan).not.toEqual(run);
});
