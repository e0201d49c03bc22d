import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { embedded } from '../../support/library.js';
import { RUN, RUNS } from './format-1/run.js';

function resume(name, more = {}) {
  const { start, folder, run } = embedded();
  cpSync(new URL('format-1', import.meta.url), folder, { recursive: true });
  run(`chmod 600 ${name}/*`);
  return start({ ...(RUNS[name] ?? RUN), journal: name, resume: true, extraVars: { folder, is_open: true }, ...more })
    .result;
}

test.each([
  ['plain', undefined],
  ['encrypted', 'pw'],
])('a %s journal of format 1 is resumed whole', async (name, vaultPassword) => {
  const { hosts } = await resume(name, { vaultPassword });

  expect(hosts.a.tasks.map(({ task }) => task.name)).toEqual(['gate', 'show', 'restart']);
  expect(hosts.a.tasks[1].result.msg).toBe(
    'one [1.0, 1180591620717411303424, datetime.datetime(2024, 2, 29, 0, 0), {1: None}] a-lazy here caught',
  );
});

test('a secret that it left out and that is needed is named', async () => {
  await expect(resume('secret-left-out')).rejects.toThrow("'hidden' of the task 'command' is needed");
});

test.each([
  ['secret-items', 'had no key to keep the results'],
  ['equal-items', 'does not say which of its equal items'],
])('its %s wait for the choice to repeat or skip them', async (name, reason) => {
  await expect(resume(name)).rejects.toThrow(reason);
  for (const resumeUnknown of ['repeat', 'skip']) expect((await resume(name, { resumeUnknown })).ok).toBe(true);
});

test('a rescue that passed its failure on goes back to the task that failed', async () => {
  const { ok, hosts } = await resume('rethrown');

  expect([ok, hosts.a.tasks.map(({ task }) => task.name)]).toEqual([true, ['gate']]);
});
