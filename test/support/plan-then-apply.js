import { expect } from 'vitest';
import { compareAnswers } from './plan-comparison.js';
import { recordTree, treeDifferences } from './plan-tree.js';
import { project } from './project.js';

/** Plans the tasks, checks that the host is untouched, runs them, and checks that no definite answer was wrong. */
export async function planThenApply(lab, tasks, files = {}) {
  const [host] = lab.hosts;
  const playbook = `- hosts: all\n  become: true\n  gather_facts: false\n  tasks:${tasks.replaceAll('\n', '\n    ')}\n`;
  const { runAsync } = project({ 'play.yml': playbook, ...files });
  const run = async (flags) => (await runAsync(`tsible-playbook -i ${lab.inventory} play.yml ${flags}`)).stdout;
  const before = await recordTree(host);
  const plan = JSON.parse(await run('--plan --output json'));
  // rpm touches this file whenever it reads its database.
  const written = treeDifferences(before, await recordTree(host)).filter(({ path }) => !path.endsWith('.sqlite-shm'));
  expect(written).toEqual([]);
  const events = JSON.parse(`[${(await run('--output jsonl')).trim().replaceAll('\n', ',')}]`);
  expect(compareAnswers(plan, events).filter(({ verdict }) => verdict === 'wrong')).toEqual([]);
  const nameOf = (id) => plan.tasks.find((task) => task.id === id).name;
  const { answers, changes } = plan.hosts.h1;
  return {
    answers: Object.fromEntries(
      answers.map(({ task, answer, waitsOn }) => [nameOf(task), waitsOn ? `waits on ${nameOf(waitsOn)}` : answer]),
    ),
    certain: changes.filter(({ isCertain }) => isCertain).map(({ action, kind, name }) => `${action} ${kind} ${name}`),
  };
}
