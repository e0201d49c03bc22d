// Fresh hosts for a real cluster: they know a DNS server and their distribution's packages, and have nothing of Kubernetes.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { startMirror } from '../support/mirror.js';
import { parseRecap } from '../support/recap.js';
import { startSystemdHosts } from '../support/systemd-hosts.js';

const pathOf = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const EXAMPLE = pathOf('inventories/cluster');

/** The bin of an Ansible with its collections and python-kubernetes, to run the example in place of tsible. */
export const ansible = process.env.CLUSTER_ANSIBLE;
export const WAIT = { timeout: 240_000, interval: 1000 };

/** Each name is a host of the example's inventory. */
export async function startLab(names) {
  const lab = await startSystemdHosts(names.length, '--kubernetes');
  const gateway = lab.hosts[0].address.replace(/\d+$/, '254');
  const mirror = await startMirror(gateway).catch(async (error) => {
    await lab.stop();
    throw error;
  });
  const preparation = `echo nameserver ${gateway} > /etc/resolv.conf; echo 'deb [trusted=yes] ${mirror.url}/debian /' > /etc/apt/sources.list`;
  await Promise.all(lab.hosts.map((host) => host.sh(preparation)));
  const hosts = Object.fromEntries(names.map((name, at) => [name, lab.hosts[at]]));
  const directory = dirname(lab.inventory);
  const inventory = join(directory, 'addresses.json');

  // Beside the example's own inventory, this gives only the hosts' addresses and keys, and the mirror.
  const vars = {
    ansible_ssh_private_key_file: lab.keyFile,
    ansible_ssh_common_args: `-o UserKnownHostsFile=${lab.knownHostsFile}`,
    ...(ansible && { ansible_python_interpreter: join(ansible, 'python'), ansible_pipelining: true }),
    // Ansible's modprobe needs /proc/modules, which a kernel without loadable modules lacks.
    ...(ansible && { node_kernel_modules: [] }),
    kube_package_mirror: mirror.url,
    kube_package_key_fingerprint: mirror.fingerprint,
    node_registry_mirrors: { 'registry.k8s.io': mirror.url, 'docker.io': mirror.url },
  };
  const addresses = Object.fromEntries(names.map((name) => [name, { ansible_host: hosts[name].address }]));
  writeFileSync(inventory, JSON.stringify({ all: { hosts: addresses, vars } }));

  /** Runs the example as it stands. Only hosts of the lab are ever in the limit. */
  function site(limit, variables = {}, ...flags) {
    const program = ansible ? join(ansible, 'ansible-playbook') : pathOf('node_modules/.bin/tsible-playbook');
    const args = ['-i', `${EXAMPLE}/hosts.ini`, '-i', inventory, '--limit', limit, '-e', JSON.stringify(variables)];
    const env = {
      PATH: process.env.PATH,
      HOME: directory,
      LANG: 'C.UTF-8',
      ...(ansible && { ANSIBLE_ROLES_PATH: pathOf('roles') }),
    };
    return new Promise((resolve) => {
      execFile(
        program,
        [...args, ...flags, `${EXAMPLE}/site.yml`],
        { env, maxBuffer: 2 ** 28 },
        (error, stdout, stderr) => {
          const changed = Object.values(parseRecap(stdout)).reduce((sum, counts) => sum + counts.changed, 0);
          const failure = error && (stdout.match(/^(?:fatal|failed): .*/gm)?.at(-1) ?? stderr);
          resolve({ failure, changed, output: stdout + stderr });
        },
      ).stdin.end();
    });
  }

  const kubectl = async (words) =>
    (await lab.hosts[0].sh(`kubectl --kubeconfig=/etc/kubernetes/admin.conf ${words}`)).trim();

  return {
    hosts,
    mirror,
    directory,
    site,
    kubectl,
    /** Such as `h1=True h2=False`. */
    readiness: () =>
      kubectl(
        `get nodes -o 'jsonpath={range .items[*]}{.metadata.name}={.status.conditions[?(@.type=="Ready")].status} {end}'`,
      ),
    async converge(...args) {
      const run = await site(...args);
      expect(run.failure).toBeNull();
      return run;
    },
    async stop() {
      mirror.stop();
      await lab.stop();
    },
  };
}

/** Changes if a program is installed, or a file is written where the roles write. */
export const snapshot = (host) =>
  host.sh("find /etc /usr/bin /opt/cni -printf '%p %y %s %C@\\n' 2> /dev/null | sort | sha256sum");

export const kubeletProcess = (host) => host.sh('systemctl show --property=MainPID --value kubelet');
