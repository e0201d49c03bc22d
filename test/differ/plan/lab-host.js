// One lab host, on which a batch of cases is planned and then run.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startNamespaces } from '../../support/real-hosts.js';
import { runPlaybook, withProject } from '../run-playbook.js';
import { firstIdOf, numbered } from './cases.js';
import { outcomesOf } from './outcomes.js';
import { projectOf } from './playbook.js';

const SCRIPT = fileURLToPath(new URL('plan_host.py', import.meta.url));
const IMPORTED = fileURLToPath(new URL('../modules/host.py', import.meta.url));
const ON_HOST = '/usr/bin/python3 -BS /opt/plan_host.py';

async function execute(program, args, input, options) {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 28, ...options });
  running.child.stdin.end(input);
  return (await running).stdout;
}

export async function startHost(tsible) {
  const lab = await startNamespaces(1);
  const [host] = lab.hosts;
  const login = ['-F', '/dev/null', '-i', lab.keyFile, '-o', `UserKnownHostsFile=${lab.knownHostsFile}`];
  const runOnHost = (command, input) => execute('ssh', [...login, `root@${host.address}`, command], input);
  const readState = async (command, input) => JSON.parse(await runOnHost(`${ON_HOST} ${command}`, input));

  async function runBoth(inputs) {
    const cases = inputs.map(numbered);
    const starts = JSON.stringify(cases.map(({ start }, number) => ({ ...start, id: firstIdOf(number) })));
    const { files, playbooks } = projectOf(cases, host.name);
    return withProject(files, async (cwd) => {
      await execute('/usr/bin/python3', ['-B', SCRIPT, 'sources'], starts, {
        cwd,
        env: { PYTHONPATH: dirname(IMPORTED) },
      });
      const play = (...options) =>
        printedBy(tsible, cwd, ['-i', lab.inventory, '-i', 'reporters.ini', ...options, ...playbooks]);
      const before = await readState('start', starts);
      const plan = JSON.parse(await play('--plan', '--diff', '--output', 'json'));
      const afterPlan = await readState('state');
      const runOutput = await play();
      return outcomesOf(cases, host.name, { before, plan, afterPlan, runOutput, after: await readState('state') });
    });
  }

  try {
    await runOnHost('cat > /opt/host.py', readFileSync(IMPORTED));
    await runOnHost(`cat > /opt/plan_host.py; ${ON_HOST} prepare`, readFileSync(SCRIPT));
  } catch (error) {
    await lab.stop();
    throw error;
  }
  return { runBoth, close: lab.stop };
}

/** The reporters fail on purpose, so the exit code says little. */
async function printedBy(tsible, folder, args) {
  const { status, stdout, stderr } = await runPlaybook(tsible, folder, args);
  if (stdout.includes('REPORT ')) return stdout;
  throw new Error(`${args.slice(4, 5)} ended with ${status}:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
}
