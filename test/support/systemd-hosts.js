// Lab hosts with systemd as PID 1. They need namespaces, even where a container engine answers.
import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startNamespaces } from './real-hosts.js';
import { parseRecap } from './recap.js';

const PLAYBOOK = fileURLToPath(new URL('../../node_modules/.bin/tsible-playbook', import.meta.url));

/** Resolves to `{ hosts: [{ name, address, sh, play }], inventory, keyFile, knownHostsFile, stop }`. */
export async function startSystemdHosts(count, kind = '--systemd') {
  const lab = await startNamespaces(count, [kind]);
  const ssh = ['-F', '/dev/null', '-i', lab.keyFile, '-o', `UserKnownHostsFile=${lab.knownHostsFile}`];
  const env = { PATH: process.env.PATH, HOME: dirname(lab.inventory) };

  const hosts = lab.hosts.map(({ name, address }) => ({
    name,
    address,
    /** Runs a bash script as root, and resolves to what it printed. */
    async sh(script, ...args) {
      const { status, stdout, stderr } = await run(
        'ssh',
        [...ssh, `root@${address}`, 'bash -es', ...args],
        env,
        script,
      );
      if (status !== 0) throw new Error(`${script}\nexited ${status} on ${name}: ${stderr}`);
      return stdout;
    },
    /** Runs a playbook on this host alone. */
    async play(playbook, variables = {}, ...flags) {
      const args = ['-i', lab.inventory, '-l', name, '-e', JSON.stringify(variables), ...flags, playbook];
      const { status, stdout, stderr } = await run(PLAYBOOK, args, env, '');
      return { status, output: stdout + stderr, recap: parseRecap(stdout)[name] };
    },
  }));
  return { ...lab, hosts };
}

function run(program, args, env, input) {
  return new Promise((resolve) => {
    const done = (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr });
    execFile(program, args, { env, maxBuffer: 2 ** 26 }, done)
      .stdin.on('error', () => {})
      .end(input);
  });
}
