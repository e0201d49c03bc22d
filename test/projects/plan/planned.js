import { expect } from 'vitest';
import { project } from '../../support/project.js';

const TREE = "find . -printf '%p %y %m %l %s %T@\\n' | sort";

/**
 * Plans tasks on the controller itself, and checks that the plan has left the project's folder alone. In the tasks,
 * `{{ d }}` is an empty directory, which `prepare` may fill first.
 */
export function planned(tasks, { files = {}, prepare = '', handlers = '', flags = '' } = {}) {
  const indented = (text) => text.replace(/^/gm, '    ');
  const play = `- hosts: localhost\n  gather_facts: false\n  vars: {d: "{{ playbook_dir }}/d"}\n  tasks:\n${indented(tasks)}\n  handlers:\n${indented(handlers)}\n`;
  const made = project({ 'play.yml': play, hosts: 'localhost ansible_connection=local\n', ...files });
  expect(made.run(`set -e; mkdir d; cd d; ${prepare}`).output).toBe('');
  const before = made.run(TREE).stdout;
  const { stdout, stderr, status } = made.run(`tsible-playbook play.yml --plan --output json ${flags}`);
  if (stdout === '') throw new Error(stderr);
  const plan = JSON.parse(stdout);
  const nameOf = (id) => plan.tasks.find((task) => task.id === id)?.name;
  const { answers, changes } = plan.hosts.localhost;
  const details = Object.fromEntries(
    answers.map(({ task, waitsOn, assumes = [], ...rest }) => [
      nameOf(task),
      { ...rest, waitsOn: nameOf(waitsOn), assumes: assumes.map(nameOf) },
    ]),
  );
  const short = ({ answer, waitsOn, runsEveryTime }) =>
    runsEveryTime ? 'every run' : answer === 'unknown' ? `waits on ${waitsOn}` : answer;
  return {
    ...made,
    status,
    stdout,
    details,
    changes,
    /** By the name of each task. */
    answers: Object.fromEntries(Object.entries(details).map(([name, answer]) => [name, short(answer)])),
    certain: changes.filter(({ isCertain }) => isCertain).map(({ action, name }) => `${action} ${name}`),
    isUntouched: made.run(TREE).stdout === before,
  };
}
