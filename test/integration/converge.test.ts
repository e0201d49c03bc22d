import { fileURLToPath } from 'node:url';
import { runPlaybook } from 'tsible';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startRealHosts } from '../support/real-hosts.js';

const cwd = fileURLToPath(new URL('../../bench', import.meta.url));
let lab: Awaited<ReturnType<typeof startRealHosts>>;

beforeAll(async () => {
  lab = await startRealHosts(2);
});

afterAll(() => lab?.stop());

async function converge() {
  const events = [];
  const env = { PATH: process.env.PATH, HOME: cwd };
  const onEvent = (event) => events.push(event);
  const { hosts } = await runPlaybook({ cwd, env, inventory: lab.inventory, playbook: 'converge.yml', onEvent }).result;
  return { counts: Object.values(hosts).map(({ counts }) => counts), events };
}

test('the role converges on hosts with no Python, and then each unchanged task costs one round trip', async () => {
  const first = await converge();
  expect(first.counts).toMatchObject(Array(2).fill({ ok: 20, changed: 11, skipped: 1, failed: 0, unreachable: 0 }));

  const { counts, events } = await converge();
  expect(counts).toMatchObject(Array(2).fill({ ok: 18, changed: 0, skipped: 2, failed: 0, unreachable: 0 }));
  const results = events.filter(({ type, host }) => type === 'task-result' && host === 'h1');
  const costs = results.map(({ task, roundTrips }) => [task.name.replace('app : ', ''), roundTrips]);
  expect(Object.fromEntries(costs)).toEqual({
    'Gathering Facts': 1,
    'Check the platform': 0,
    'Choose the enabled sites': 0,
    'Install packages': 1,
    'Create the group': 1,
    'Create the account': 1,
    'Create directories': 1,
    'Install the control script': 1,
    'Link the control script': 1,
    'Write the site list': 1,
    'Configure sites': 1,
    'Apply settings': 1,
    'Raise the file limit': 1,
    'Look for the database': 1,
    'Create the database': 0,
    'Read the database': 1,
    'Remove files of older releases': 1,
    'Configure the Red Hat family': 0,
    'Ask for the status': 1,
    'Confirm the result': 0,
  });
});
