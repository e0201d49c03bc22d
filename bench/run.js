// Times tsible beside Ansible, on the same hosts and the same playbook. `npm run bench -- --help` lists the options.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { startNamespaces } from '../test/support/real-hosts.js';
import { parseRecap } from '../test/support/recap.js';
import { benchmarkTrees } from './trees.js';
import { benchmarkView } from './view.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const TSIBLE = here('../packages/cli/bin/tsible-playbook.js');

/** `least` is the ratio that must be reached on the default number of hosts. */
const BENCHMARKS = {
  converge: { hosts: 10, start: startNamespaces, least: 20 },
  commands: { hosts: 10, start: startNamespaces },
  controller: { hosts: 1000, start: startLocal },
  single: { hosts: 1, start: startLocal },
  view: { hosts: 1000 },
  trees: { hosts: 1 },
};

const USAGE = `Usage: npm run bench -- [${Object.keys(BENCHMARKS).join('|')}] [options]

  --hosts COUNT         how many hosts (10; 1000 for controller and for the local hosts of view, 1 for single)
  --forks COUNT         hosts at once, for both (10)
  --runs COUNT          timed runs of tsible, of which the median counts (5)
  --ansible-runs COUNT  timed runs of Ansible (1)
  --ansible PATH        the ansible-playbook to compare with ($ANSIBLE_PLAYBOOK, or the one on PATH)
  --alone               time tsible only`;

const OPTIONS = {
  hosts: { type: 'string' },
  forks: { type: 'string', default: '10' },
  runs: { type: 'string', default: '5' },
  'ansible-runs': { type: 'string', default: '1' },
  ansible: { type: 'string', default: process.env.ANSIBLE_PLAYBOOK ?? 'ansible-playbook' },
  alone: { type: 'boolean' },
  help: { type: 'boolean' },
};

// Ctrl-C ends the run that is under way, and the hosts are still taken down.
const interrupt = new AbortController();
process.on('SIGINT', () => interrupt.abort());

try {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const name = positionals.join(' ') || 'converge';
  if (!Object.hasOwn(BENCHMARKS, name)) throw new Error(`there is no benchmark '${name}'.\n${USAGE}`);
  if (values.help) console.log(USAGE);
  else await benchmark(name, values);
} catch (error) {
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
}

async function benchmark(name, options) {
  const { start, least, hosts: usual } = BENCHMARKS[name];
  const [hosts, forks, runs, ansibleRuns] = [
    options.hosts ?? usual,
    options.forks,
    options.runs,
    options['ansible-runs'],
  ].map(count);
  if (name === 'trees') return benchmarkTrees(() => startNamespaces(1), { runs, run });
  if (name === 'view') {
    const labs = { lab: () => startNamespaces(3), local: () => startLocal(hosts) };
    return benchmarkView(labs, { forks, runs, signal: interrupt.signal });
  }
  const ansible = options.alone ? undefined : options.ansible;
  const version = ansible && (await run(ansible, ['--version'])).split('\n')[0];
  const lab = await start(hosts);
  try {
    const args = ['-i', lab.inventory, '-f', String(forks), here(`${name}.yml`)];
    console.log(`${name}.yml on ${hosts} hosts, -f ${forks}`);
    // This run sets the hosts up, so that every timed run finds them in the same state.
    await run(TSIBLE, args);
    const ours = await measure('tsible', TSIBLE, args, runs);
    if (!ansible) return;
    const theirs = await measure(`${version} with pipelining`, ansible, args, ansibleRuns);
    compare(ours, theirs, hosts === usual ? least : undefined);
  } finally {
    await lab.stop();
  }
}

function compare(ours, theirs, least = 0) {
  const [expected] = theirs.recaps;
  const odd = [...ours.recaps, ...theirs.recaps].find((recap) => !isDeepStrictEqual(recap, expected));
  if (odd) throw new Error(`the recaps differ:\n${JSON.stringify(odd)}\n${JSON.stringify(expected)}`);
  const ratio = theirs.seconds / ours.seconds;
  console.log(
    `The recaps of ${Object.keys(expected).length} hosts agree. tsible is ${ratio.toFixed(1)} times as fast.`,
  );
  if (ratio < least) throw new Error(`that is short of ${least} times.`);
}

async function measure(label, command, args, runs) {
  const times = [];
  const recaps = [];
  while (times.length < runs) {
    const started = performance.now();
    const output = await run(command, args);
    times.push((performance.now() - started) / 1000);
    recaps.push(parseRecap(output));
  }
  const seconds = times.toSorted((a, b) => a - b)[Math.floor(runs / 2)];
  console.log(`${label}: ${seconds.toFixed(2)} s (of ${times.map((time) => time.toFixed(2)).join(', ')})`);
  return { seconds, recaps };
}

async function run(command, args) {
  const settings = { ANSIBLE_PIPELINING: '1', ANSIBLE_NOCOLOR: '1', ANSIBLE_PYTHON_INTERPRETER: '/usr/bin/python3' };
  const child = spawn(command, args, { env: { ...process.env, ...settings }, signal: interrupt.signal });
  child.stdin.end();
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]).catch((error) => {
    throw error.code === 'ENOENT' ? new Error(`${command} is not found. Give --ansible PATH, or --alone.`) : error;
  });
  if (code !== 0) throw new Error(`${command} ended with the code ${code}:\n${stdout.slice(-2000)}${stderr}`);
  return stdout;
}

function startLocal(hosts) {
  const folder = mkdtempSync(join(tmpdir(), 'tsible-bench-'));
  const inventory = join(folder, 'inventory.ini');
  writeFileSync(inventory, `[lab]\nh[1:${hosts}] ansible_connection=local\n`);
  return { inventory, stop: () => rmSync(folder, { recursive: true }) };
}

function count(value) {
  if (!/^[1-9]\d*$/.test(value)) throw new Error(`a count must be a whole number above 0, not '${value}'.`);
  return Number(value);
}
