// Debian hosts with OpenSSH's server and no Python. Their accounts are described in test/lab/hosts.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { makeKey } from './embedded-host.js';
import { writeInventory } from './inventory.js';

const labFolder = fileURLToPath(new URL('../lab', import.meta.url));

/** Resolves to `{ hosts: [{ name, address, port }], inventory, keyFile, knownHostsFile, hostKey, stop }`. */
export async function startRealHosts(count) {
  const containers = await import('testcontainers');
  const engineAnswers = await containers.getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
  return engineAnswers ? startContainers(count, containers) : startNamespaces(count, ['--no-python']);
}

export async function startNamespaces(count, options = []) {
  const lab = (...args) => promisify(execFile)(join(labFolder, 'hosts'), args);
  const name = randomUUID().slice(0, 8);
  const stop = () => lab('down', name);
  const { stdout } = await lab('up', name, String(count), ...options).catch(async (error) => {
    await stop();
    throw error;
  });
  const inventory = stdout.trim();
  const folder = dirname(inventory);
  const lines = readFileSync(inventory, 'utf8').matchAll(/^(\S+) ansible_host=(\S+)/gm);
  return {
    hosts: Array.from(lines, ([, host, address]) => ({ name: host, address, port: 22 })),
    inventory,
    keyFile: join(folder, 'key'),
    knownHostsFile: join(folder, 'known_hosts'),
    hostKey: readFileSync(join(folder, 'host-key.pub'), 'utf8').trim(),
    stop,
  };
}

async function startContainers(count, { GenericContainer, Wait }) {
  const [key, hostKey] = [makeKey(), makeKey()];
  const image = (await GenericContainer.fromDockerfile(labFolder).build())
    .withCopyContentToContainer([
      { content: key.public, target: '/keys/key.pub' },
      { content: hostKey.private, target: '/keys/host-key' },
    ])
    .withExposedPorts(22)
    .withWaitStrategy(Wait.forLogMessage(/listening/));
  const started = [];
  while (started.length < count) started.push(await image.start());
  const hosts = started.map((container, index) => ({
    name: `h${index + 1}`,
    address: container.getHost(),
    port: container.getMappedPort(22),
  }));
  const folder = mkdtempSync(join(tmpdir(), 'tsible-hosts-'));
  const files = writeInventory(folder, { hosts, user: 'deploy', key, knownHosts: `* ${hostKey.public}\n` });
  async function stop() {
    await Promise.all(started.map((container) => container.stop()));
    rmSync(folder, { recursive: true });
  }
  return { hosts, ...files, hostKey: hostKey.public, stop };
}
