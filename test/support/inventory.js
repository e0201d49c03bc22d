import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes a key, a known_hosts file and an inventory that uses both into `folder`, and returns their paths. */
export function writeInventory(folder, { hosts, user, key, knownHosts }) {
  const [inventory, keyFile, knownHostsFile] = ['inventory.yml', 'key', 'known_hosts'].map((name) =>
    join(folder, name),
  );
  const options = [`UserKnownHostsFile="${knownHostsFile}"`, 'StrictHostKeyChecking=yes'];
  const all = {
    hosts: Object.fromEntries(
      hosts.map(({ name, address, port }) => [name, { ansible_host: address, ansible_port: port }]),
    ),
    vars: {
      ansible_user: user,
      ansible_ssh_private_key_file: keyFile,
      ansible_ssh_common_args: ['-F /dev/null', ...options.map((option) => `-o '${option}'`)].join(' '),
    },
  };
  writeFileSync(keyFile, key.private, { mode: 0o600 });
  writeFileSync(knownHostsFile, knownHosts);
  writeFileSync(inventory, JSON.stringify({ all }, undefined, 2));
  return { inventory, keyFile, knownHostsFile };
}
