// Deploys a version one host at a time, after a dry run has shown what would change.
//   node deploy.js INVENTORY VERSION
import { formatFault, runPlaybook, TsibleError } from 'tsible';

const [inventory, version] = process.argv.slice(2);
const stop = new AbortController();
process.once('SIGINT', () => stop.abort());

// `version` is data: whatever it holds, it is never rendered as a template.
const options = { playbook: `${import.meta.dirname}/site.yml`, inventory, extraVars: { version }, signal: stop.signal };

async function dryRun() {
  const { ok, hosts } = await runPlaybook({ ...options, check: true, diff: true }).result;
  const tasks = Object.values(hosts).flatMap((host) => host.tasks);
  for (const { host, diff, fault } of tasks) {
    if (diff || fault) console.log(`${host}:\n${diff ?? formatFault(fault)}`);
  }
  return { ok, hasChanges: tasks.some(({ status }) => status === 'changed') };
}

async function deploy() {
  const run = runPlaybook(options);
  for await (const event of run) {
    if (event.type === 'output') process.stdout.write(`${event.host} | ${event.text}`);
    if (event.type === 'task-result') console.log(`${event.host}: ${event.task.name}: ${event.status}`);
  }
  return (await run.result).exitCode;
}

try {
  const { ok, hasChanges } = await dryRun();
  if (!ok) process.exitCode = 1;
  else if (hasChanges) process.exitCode = await deploy();
  else console.log(`Every host has ${version}.`);
} catch (error) {
  if (!(error instanceof TsibleError)) throw error;
  console.error(formatFault(error));
  process.exitCode = error.exitCode;
}
