// Fresh hosts for a real cluster: they know a DNS server and their distribution's packages, and have nothing of Kubernetes.
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startMirror } from './mirror.js';
import { startSystemdHosts } from './systemd-hosts.js';

export const EXAMPLE = fileURLToPath(new URL('../../inventories/cluster', import.meta.url));

/**
 * Each name is a host of the example's inventory, and a run must be limited to them.
 * Resolves to `{ hosts: { NAME: host }, mirror, directory, inventoryFlags, stop }`.
 */
export async function startExampleHosts(names, variables = {}) {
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
    ...variables,
    kube_package_mirror: mirror.url,
    kube_package_key_fingerprint: mirror.fingerprint,
    node_registry_mirrors: { 'registry.k8s.io': mirror.url, 'docker.io': mirror.url },
  };
  const addresses = Object.fromEntries(names.map((name) => [name, { ansible_host: hosts[name].address }]));
  writeFileSync(inventory, JSON.stringify({ all: { hosts: addresses, vars } }));

  return {
    hosts,
    mirror,
    directory,
    inventoryFlags: ['-i', `${EXAMPLE}/hosts.ini`, '-i', inventory],
    async stop() {
      mirror.stop();
      await lab.stop();
    },
  };
}
