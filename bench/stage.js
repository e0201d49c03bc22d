// The hosts that the benchmarks share, and their inventories.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { startNamespaces } from '../test/support/real-hosts.js';
import { openShell } from './shell.js';

const LAB_HOSTS = 10;
const TICKS_A_SECOND = 100;

export class Stage {
  folder = mkdtempSync(join(tmpdir(), 'tsible-bench-'));
  #lab;
  #count = 0;

  /** They start when first needed, each with a shell from which its work is counted. */
  lab() {
    this.#lab ??= startLab();
    return this.#lab;
  }

  /** A name that no earlier call has given. */
  fresh(prefix) {
    return `${prefix}${++this.#count}`;
  }

  local(count) {
    return this.#inventory(`[lab]\nh[1:${count}] ansible_connection=local\n`);
  }

  /** An inventory of these lines, with the lab's account and keys. */
  async remote(lines) {
    const variables = readFileSync((await this.lab()).inventory, 'utf8').split('[lab:vars]')[1];
    return this.#inventory(`[lab]\n${lines.join('\n')}\n[lab:vars]${variables}`);
  }

  /** An inventory of many hosts on the lab's few. Equal settings would share a connection, so each has an option of its own. */
  async logins(count) {
    const { hosts } = await this.lab();
    const line = (_, at) =>
      `h${at + 1} ansible_host=${hosts[at % hosts.length].address} ansible_ssh_extra_args='-o SetEnv=NUMBER=${at + 1}'`;
    return this.remote(Array.from({ length: count }, line));
  }

  async stop() {
    await (await this.#lab?.catch(() => undefined))?.stop();
    rmSync(this.folder, { recursive: true });
  }

  #inventory(text) {
    const path = join(this.folder, `${this.fresh('inventory')}.ini`);
    writeFileSync(path, text);
    return path;
  }
}

async function startLab() {
  const lab = await startNamespaces(LAB_HOSTS);
  const key = readFileSync(lab.keyFile);
  const probes = await Promise.all(lab.hosts.map(({ address }) => openShell(address, key))).catch(async (error) => {
    await lab.stop();
    throw error;
  });
  const logOf = ({ name }) => readFileSync(join(dirname(lab.inventory), `${name}.log`), 'utf8');
  return {
    ...lab,
    /** The last process id that the first host gave out. Reading it starts no process. */
    lastPid: async () => Number(await probes[0].run('read -r _ _ _ _ pid </proc/loadavg; echo $pid')),
    cpuSeconds: async () => sum(await Promise.all(probes.map(cpuSecondsOf))),
    logins: () => sum(lab.hosts.map((host) => logOf(host).match(/^Accepted /gm)?.length ?? 0)),
    stop() {
      for (const probe of probes) probe.close();
      return lab.stop();
    },
  };
}

/** Of the host's processes and of all that they have reaped. */
async function cpuSecondsOf(probe) {
  const lines = (await probe.run('cat /proc/[0-9]*/stat 2>/dev/null || :')).trim().split('\n');
  const ticks = (line) => sum(line.replace(/.*\) /, '').split(' ').slice(11, 15).map(Number));
  return sum(lines.map(ticks)) / TICKS_A_SECOND;
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
