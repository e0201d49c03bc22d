// The limit for any runner that uses SSH: no engine, one connection and one shell a host, every step in lock step.
// Usage: floor.js commands|converge KEY_FILE ADDRESS...
import { readFileSync } from 'node:fs';
import { openShell } from './shell.js';

const WORK = {
  commands: { program: 'sh', steps: 100, line: '/bin/true' },
  // One step for each task or loop item of converge.yml that needs the host.
  converge: { program: 'sudo sh', steps: 27, line: 'stat /etc/passwd; sha1sum /etc/passwd' },
};

const [name, keyFile, ...addresses] = process.argv.slice(2);
const { program, steps, line } = WORK[name];
const key = readFileSync(keyFile);
const shells = await Promise.all(addresses.map((address) => openShell(address, key, program)));
for (let step = 0; step < steps; step++) await Promise.all(shells.map((shell) => shell.run(line)));
for (const shell of shells) shell.close();
