// Runs the example cluster on fresh hosts.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { EXAMPLE, startExampleHosts } from '../support/example-cluster.js';
import { parseRecap } from '../support/recap.js';

const pathOf = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The bin of an Ansible with its collections and python-kubernetes, to run the example in place of tsible. */
export const ansible = process.env.CLUSTER_ANSIBLE;
export const WAIT = { timeout: 240_000, interval: 1000 };

/** Each name is a host of the example's inventory. */
export async function startLab(names) {
  const lab = await startExampleHosts(names, {
    ...(ansible && { ansible_python_interpreter: join(ansible, 'python'), ansible_pipelining: true }),
    // Ansible's modprobe needs /proc/modules, which a kernel without loadable modules lacks.
    ...(ansible && { node_kernel_modules: [] }),
  });
  const { hosts, mirror, directory } = lab;

  /** Runs the example as it stands. Only hosts of the lab are ever in the limit. */
  function site(limit, variables = {}, ...flags) {
    const program = ansible ? join(ansible, 'ansible-playbook') : pathOf('node_modules/.bin/tsible-playbook');
    const args = [...lab.inventoryFlags, '--limit', limit, '-e', JSON.stringify(variables)];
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
    (await hosts[names[0]].sh(`kubectl --kubeconfig=/etc/kubernetes/admin.conf ${words}`)).trim();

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
    stop: lab.stop,
  };
}

/** Changes if a program is installed, or a file is written where the roles write. */
export const snapshot = (host) =>
  host.sh("find /etc /usr/bin /opt/cni -printf '%p %y %s %C@\\n' 2> /dev/null | sort | sha256sum");

export const kubeletProcess = (host) => host.sh('systemctl show --property=MainPID --value kubelet');
