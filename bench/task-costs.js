/** Each task's round trips and the processes that it starts, on the first lab host. `--step` stops between tasks. */
export async function taskCosts(lab, options) {
  const { runPlaybook } = await import('../dist/index.js');
  const tasks = [];
  let pid = await lab.lastPid();
  async function countProcesses() {
    const [before, last] = [pid, tasks.at(-1)];
    pid = await lab.lastPid();
    if (last !== undefined) last.processes += pid - before;
  }
  const { ok } = await runPlaybook({
    ...options,
    inventory: lab.inventory,
    limit: lab.hosts[0].name,
    step: true,
    prompts: { ask: () => countProcesses().then(() => 'y') },
    onEvent({ type, task, roundTrips }) {
      if (type === 'task-result') tasks.push({ name: task.name, roundTrips, processes: 0 });
    },
  }).result;
  if (!ok) throw new Error(`${options.playbook} failed while its tasks were counted.`);
  await countProcesses();
  return tasks;
}
