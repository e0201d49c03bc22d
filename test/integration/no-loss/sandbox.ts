import { fileURLToPath } from 'node:url';
import { play, project } from '../../support/project.js';

const HOSTS = fileURLToPath(new URL('../../lab/hosts', import.meta.url));

/**
 * Runs `script` on a throw-away copy of this machine, and gives its output. In it, `task NAME` runs the task of that
 * name and prints `NAME: ok`, `changed` or `FAILED`.
 */
export async function inSandbox(tasks, script) {
  const playbooks = Object.entries(tasks).map(([name, task]) => [`${name}.yml`, play(`- ${task}`)]);
  const task = `task() { echo "$1: $(tsible-playbook "$1.yml" 2>/dev/null | grep -oE '^(ok|changed|skipping)|FAILED' | head -1)"; }`;
  const { runAsync } = project({
    ...Object.fromEntries(playbooks),
    script: `PATH=$PATH:/usr/sbin\n${task}\n${script}`,
  });
  return (await runAsync(`PATH=$PATH:/usr/sbin ${HOSTS} sandbox sh script`)).output;
}
