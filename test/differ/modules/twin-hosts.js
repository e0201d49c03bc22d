// Two lab hosts that start alike: one for Ansible, and one for tsible.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startNamespaces } from '../../support/real-hosts.js';
import { runPlaybook, withProject } from '../run-playbook.js';
import { outcomeOf } from './outcome.js';

const HOST_SCRIPT = fileURLToPath(new URL('host.py', import.meta.url));
const ON_HOST = '/usr/bin/python3 -IS /opt/host.py';
const SETTINGS = { ANSIBLE_PIPELINING: '1', ANSIBLE_REMOTE_TEMP: '/tmp/.ansible-$USER' };
const execute = promisify(execFile);

export async function startTwinHosts() {
  const lab = await startNamespaces(2);
  const hosts = { ansible: lab.hosts[0], tsible: lab.hosts[1] };
  const login = ['-F', '/dev/null', '-i', lab.keyFile, '-o', `UserKnownHostsFile=${lab.knownHostsFile}`];

  function runOnHost({ address }, command, input) {
    const running = execute('ssh', [...login, `root@${address}`, command]);
    running.child.stdin.end(input);
    return running;
  }

  async function run(cases, tool) {
    const host = hosts[tool.name];
    const starts = JSON.stringify(cases.map(({ start }) => start));
    await runOnHost(host, 'cat > /opt/starts.json', starts);
    const files = Object.fromEntries(cases.map((one, index) => [`${index}/play.yml`, playOf(one, index, host.name)]));
    return withProject({ ...files, 'starts.json': starts }, async (folder) => {
      await execute('/usr/bin/python3', [HOST_SCRIPT, 'sources', join(folder, 'starts.json')]);
      const args = ['-i', lab.inventory, ...Object.keys(files)];
      const { status, stdout, stderr } = await runPlaybook(tool, folder, args, SETTINGS);
      const printed = Array.from(stdout.matchAll(/"msg": "RECORDS ([^"]*)"/g), ([, text]) =>
        Buffer.from(text, 'base64'),
      );
      if (printed.length !== cases.length)
        throw new Error(`${tool.name} ended with ${status}:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
      return cases.map((one, index) => outcomeOf(one, JSON.parse(printed[index])));
    });
  }

  try {
    const script = readFileSync(HOST_SCRIPT);
    await Promise.all(lab.hosts.map((host) => runOnHost(host, `cat > /opt/host.py; ${ON_HOST} prepare`, script)));
  } catch (error) {
    await lab.stop();
    throw error;
  }
  return { run, close: lab.stop };
}

/** Root resets and describes the host. The steps run as the case's user. */
function playOf({ start, steps }, index, hosts) {
  const tasks = [
    { raw: `${ON_HOST} start /opt/starts.json ${index}` },
    ...steps.flatMap(({ module, args, check_mode }) => [
      { [module]: args, check_mode, ignore_errors: true, vars: { ansible_user: start.user ?? 'root' } },
      { raw: `${ON_HOST} state` },
    ]),
  ].map((task, at) => ({ ...task, register: `record${at}` }));
  const print = { debug: { msg: `RECORDS {{ [${tasks.map(({ register }) => register)}] | to_json | b64encode }}` } };
  return JSON.stringify([{ hosts, gather_facts: false, vars: { ansible_user: 'root' }, tasks: [...tasks, print] }]);
}
