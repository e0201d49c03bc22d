// `npm start` runs the example playbook over SSH, on hosts made for that run. `npm start -- ARGS` is tsible-playbook.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const args = process.argv.slice(2);

// Ctrl-C reaches tsible-playbook too. This process stays, to serve the hosts until it ends and then clean up.
process.on('SIGINT', () => {});
// npm runs scripts in the project's root, and says in INIT_CWD where it was called.
process.exitCode = await (args.length > 0 ? runPlaybook(args, process.env.INIT_CWD) : runExample());

async function runPlaybook(playbookArgs, cwd) {
  const command = fromRoot('packages/cli/bin/tsible-playbook.js');
  const child = spawn(process.execPath, [command, ...playbookArgs], { cwd, stdio: 'inherit' });
  process.on('SIGTERM', () => child.kill());
  const [code] = await once(child, 'exit');
  return code ?? 1;
}

async function runExample() {
  const { makeKey, startEmbeddedHost } = await import('../test/support/embedded-host.js');
  const { writeInventory } = await import('../test/support/inventory.js');
  const folder = mkdtempSync(join(tmpdir(), 'tsible-example-'));
  const key = makeKey();
  const hosts = [];
  try {
    for (const name of ['web1', 'web2', 'db1']) {
      const directory = join(folder, name);
      mkdirSync(directory);
      hosts.push({
        name,
        address: '127.0.0.1',
        ...(await startEmbeddedHost({ directory, authorizedKey: key.public })),
      });
    }
    const knownHosts = hosts.map(({ knownHostsLine }) => knownHostsLine).join('');
    const { inventory } = writeInventory(folder, { hosts, user: 'example', key, knownHosts });
    console.log(`Three SSH hosts are listening on 127.0.0.1, each with a folder in ${folder} for this run.`);
    return await runPlaybook(['-i', 'hosts.ini', '-i', inventory, 'site.yml'], fromRoot('inventories/example'));
  } finally {
    await Promise.all(hosts.map((host) => host.close()));
    rmSync(folder, { recursive: true, force: true });
  }
}
