// The examples of the modules' manual, as one play. Those for Kubernetes need an API server, and the rest a lab host.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { moduleDocs } from '../../packages/modules/src/docs/index.js';

const names = Object.keys(moduleDocs);
export const CLUSTER_MODULES = names.filter((name) => name.startsWith('kubernetes.'));
export const HOST_MODULES = names.filter((name) => !CLUSTER_MODULES.includes(name));

/**
 * Runs the examples as they stand, in a `project`, and goes on after a failure.
 * Resolves to the outcome of each: `passed` if its own module ran and no task failed, or else what went wrong.
 */
export async function runExamples({ folder, env }, modules, args = []) {
  for (const name of modules) writeFileSync(join(folder, `${name}.yml`), moduleDocs[name].example);
  const tasks = modules.map((name) => ({ import_tasks: `${name}.yml`, ignore_errors: true }));
  writeFileSync(join(folder, 'play.yml'), JSON.stringify([{ hosts: 'all[0]', tasks }]));
  const stdout = await new Promise((resolve, reject) => {
    const done = (error, output, stderr) => (error ? reject(new Error(stderr || output)) : resolve(output));
    execFile(
      'tsible-playbook',
      ['play.yml', '--output', 'jsonl', ...args],
      { cwd: folder, env, maxBuffer: 2 ** 26 },
      done,
    );
  });
  const events = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const results = events.filter(({ type }) => type === 'task-result');
  return Object.fromEntries(modules.map((name) => [name, outcomeOf(name, results)]));
}

function outcomeOf(name, results) {
  const own = results.filter(({ task }) => task.position?.file.endsWith(`/${name}.yml`));
  const wrong = own.find(({ status }) => status !== 'ok' && status !== 'changed');
  if (wrong) return `${wrong.status}: ${wrong.result.msg}`;
  return own.some(({ task }) => task.action === name) ? 'passed' : 'the module did not run';
}

export const allPassed = (modules) => Object.fromEntries(modules.map((name) => [name, 'passed']));
