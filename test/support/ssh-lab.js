// One real host for the tests of a file, and the ways to log in to it.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { createConnections } from '../../packages/core/src/host/index.js';
import { sshSettings } from './open-hosts.js';

/** The `sshExecutable` that selects each transport: a program of the user's choice is always the one that connects. */
export const TRANSPORTS = [
  ['ssh2', 'ssh'],
  ["the system's ssh", '/usr/bin/ssh'],
];

/** OpenSSH's first choice, sntrup761, takes a tenth of a second on each side. */
const QUICK = 'KexAlgorithms=curve25519-sha256';

export const sudo = (become = {}) => ({ become: { method: 'sudo', user: 'root', ...become } });
export const whoami = async (host) => (await host.runOrFail(['id', '-un'])).stdout.trim();

/** `lab` is filled in before the first test. */
export function useSshLab(start) {
  const folder = mkdtempSync(join(tmpdir(), 'tsible-openssh-'));
  const lab = {};
  const own = createConnections({ cwd: folder, env: process.env, warn() {} });
  const access = { environment: {}, signal: new AbortController().signal, onRoundTrip() {} };
  let lastPort = 2200;
  beforeAll(async () => void Object.assign(lab, await start(1)));
  afterAll(async () => {
    await own.close();
    await lab.stop?.();
    rmSync(folder, { recursive: true });
  });

  /** Settings that are free of this machine's ssh configuration. Of two equal options the first counts. */
  function login({ options = [], ...settings } = {}) {
    const [{ address, port }] = lab.hosts;
    const all = [...options, `UserKnownHostsFile=${lab.knownHostsFile}`, 'IdentityAgent=none', QUICK];
    const sshArguments = ['-F', '/dev/null', ...all.flatMap((option) => ['-o', option])];
    return sshSettings({ address, port, user: 'deploy', privateKeyFile: lab.keyFile, sshArguments, ...settings });
  }

  function file(name, content) {
    writeFileSync(join(folder, name), content, { mode: 0o600 });
    return join(folder, name);
  }

  async function asRoot(script, args = [], options = {}) {
    const root = own.host({ connection: login({ user: 'root' }), become: undefined }, access);
    const { rc, stdout, stderr } = await root.script(`set -e; ${script}`, args, options);
    if (rc !== 0) throw new Error(`${script}\nexited ${rc}: ${stderr}`);
    return stdout;
  }

  /** Starts one more sshd on the host, and resolves to its port. It logs to /run/sshd-PORT.log. */
  async function startSshd(...options) {
    const port = ++lastPort;
    const usual = ['HostKey=/etc/ssh/lab_host_key', 'AuthorizedKeysFile=/etc/ssh/lab_authorized_keys', QUICK];
    const flags = [...options, ...usual, `Port=${port}`].map((option) => `-o${option}`);
    const start = `log=$1; shift; /usr/sbin/sshd -f /dev/null -E "$log" "$@"; until grep -q listening "$log"; do sleep 0.02; done`;
    await asRoot(start, [`/run/sshd-${port}.log`, ...flags]);
    return port;
  }

  /** Settings in which the lab's host is `bastion`, and `inner` is an address that only that host can reach. */
  function behindBastion(innerOptions) {
    const [{ address, port }] = lab.hosts;
    const known = file('any_host', `* ${lab.hostKey}\n`);
    const text = `Host bastion\nHostName ${address}\nPort ${port}\nUser deploy\nHost inner\n${innerOptions}\nHostName 127.0.0.1
Host *\n${QUICK}\nIdentityAgent none\nIdentityFile ${lab.keyFile}\nUserKnownHostsFile ${known}\n`;
    return { address: 'inner', port: undefined, sshArguments: ['-F', file('config', text)] };
  }

  return { lab, folder, login, file, asRoot, startSshd, behindBastion };
}
