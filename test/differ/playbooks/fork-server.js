import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { createProject, environment, removeProject } from '../run-playbook.js';

/** Runs playbooks one at a time without Ansible's start-up. Each has a process, and so an exit code, of its own. */
export function startForkServer(ansible) {
  const home = createProject({});
  const child = spawn(join(ansible.bin, 'python'), [fileURLToPath(new URL('fork-server.py', import.meta.url))], {
    cwd: home,
    env: environment(home),
    stdio: ['pipe', 'pipe', 'pipe'],
  });
  child.stderr.pipe(process.stderr);
  const closed = once(child, 'close');
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async runPlaybook(folder, args) {
      child.stdin.write(`${JSON.stringify([folder, args])}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error(`The Python of ${ansible.bin} has ended.`);
      const read = (name) => readFileSync(join(folder, name), 'utf8').replaceAll(folder, '<dir>');
      return { status: Number(value), stdout: read('stdout'), stderr: read('stderr') };
    },
    async close() {
      child.stdin.end();
      await closed;
      removeProject(home);
    },
  };
}
