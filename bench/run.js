// Times tsible beside Ansible, Mitogen and a bare shell, on the same hosts. `npm run bench -- --help` lists the options.
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { startNamespaces } from '../test/support/real-hosts.js';
import { chartOf } from './chart.js';
import { measure, summary } from './measure.js';
import { planAccuracy } from './plan/accuracy.js';
import { secondRun } from './public.js';
import { printRow, verdictOf } from './report.js';
import { ROWS } from './rows.js';
import { here, rivalsAt, tsible } from './runners.js';
import { Stage } from './stage.js';
import { benchmarkView } from './view.js';

const USAGE = `Usage: npm run bench -- [all | ${Object.keys(ROWS).join(' | ')}]... [options]
       npm run bench -- plan-accuracy [NAME...]
       npm run bench -- preflight PLAYBOOK [--inventory PATH]
       npm run bench -- repository DIRECTORY PLAYBOOK [-- ARGUMENT...]
       npm run bench -- view

  --ansible PATH        the ansible-playbook to compare with ($ANSIBLE_PLAYBOOK)
  --mitogen PATH        a checkout of Mitogen, to run that Ansible with ($MITOGEN)
  --checkouts DIRECTORY for public: it holds debops, k3s-ansible, kubespray and prometheus
                        for plan-accuracy: it holds prometheus, and ansible-role-NAME for each of geerlingguy's roles
  --runs COUNT          timed runs of tsible and the floor, of which the median counts (5)
  --ansible-runs COUNT  timed runs of Ansible and Mitogen (1)
  --out FOLDER          where to write performance.json and performance.svg (for all: docs)
                        for plan-accuracy: where to keep each plan, and the events of each run
  --inventory PATH      for preflight, and for repository in place of a new lab host
  --hosts COUNT         how many local hosts, for view (1000)
  --forks COUNT         hosts at once, for view (10)`;

const OPTIONS = {
  ansible: { type: 'string' },
  mitogen: { type: 'string' },
  checkouts: { type: 'string' },
  runs: { type: 'string', default: '5' },
  'ansible-runs': { type: 'string', default: '1' },
  out: { type: 'string' },
  inventory: { type: 'string' },
  hosts: { type: 'string', default: '1000' },
  forks: { type: 'string', default: '10' },
  help: { type: 'boolean' },
};

/** These have a method and a report of their own. */
const OTHERS = {
  'plan-accuracy'(bench, options, names) {
    const [checkouts, out] = [options.checkouts, options.out].map((path) => path && given(path));
    return planAccuracy({ ...bench, ...chosenRivals(options), checkouts, out }, names);
  },
  preflight: benchmarkPreflight,
  repository: benchmarkRepository,
  view({ stage, runs, signal }, { hosts, forks }) {
    const local = () => ({ inventory: stage.local(count(hosts)), stop() {} });
    return benchmarkView({ lab: () => startNamespaces(3), local }, { forks: count(forks), runs, signal });
  },
};

// Ctrl-C ends the run that is under way, and the hosts are still taken down.
const interrupt = new AbortController();
process.on('SIGINT', () => interrupt.abort());

const stage = new Stage();
try {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const [first = 'converge', ...rest] = positionals;
  const bench = { stage, signal: interrupt.signal, runs: count(values.runs), rivalRuns: count(values['ansible-runs']) };
  if (values.help) console.log(USAGE);
  else if (Object.hasOwn(OTHERS, first)) await OTHERS[first](bench, values, rest);
  else await benchmarkRows(bench, values, [first, ...rest]);
} catch (error) {
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
} finally {
  await stage.stop();
}

async function benchmarkRows(bench, options, asked) {
  const names = asked.includes('all') ? Object.keys(ROWS) : asked;
  const unknown = names.find((name) => !Object.hasOwn(ROWS, name));
  if (unknown !== undefined) throw new Error(`there is no benchmark '${unknown}'.\n${USAGE}`);
  const { versions, ...rivals } = chosenRivals(options);
  const checkouts = options.checkouts && given(options.checkouts);
  const results = {
    version: 1,
    machine: `${availableParallelism()} cores (${cpus()[0].model})`,
    loadBefore: loadavg()[0],
    versions: { node: process.versions.node, ...versions },
    rows: {},
  };
  for (const name of names) {
    const { title, run } = ROWS[name];
    console.log(title);
    const row = await run({ ...bench, ...rivals, checkouts }).catch((error) => ({ error: error.message }));
    bench.signal.throwIfAborted();
    results.rows[name] = { title, ...row };
    printRow(row);
  }
  const out = options.out === undefined ? asked.includes('all') && here('../docs') : given(options.out);
  if (out) write(out, results);
  const short = Object.values(results.rows).filter(
    ({ error, checks }) => error !== undefined || checks.some((check) => verdictOf(check) === 'MISSED'),
  );
  if (short.length > 0) throw new Error(`these fell short: ${short.map(({ title }) => title).join('; ')}.`);
}

function chosenRivals({ ansible = process.env.ANSIBLE_PLAYBOOK, mitogen = process.env.MITOGEN }) {
  return rivalsAt({ ansible, mitogen }, stage);
}

/** It really runs the playbook, several times, in the repository's directory. */
async function benchmarkRepository(bench, options, [directory, playbook, ...args]) {
  if (playbook === undefined) throw new Error(`repository needs a directory and a playbook in it.\n${USAGE}`);
  const lab = options.inventory === undefined ? await startNamespaces(1, ['--systemd']) : undefined;
  try {
    const inRepository = { ...bench, ...chosenRivals(options), cwd: given(directory) };
    const inventory = lab?.inventory ?? given(options.inventory);
    const times = await secondRun(inRepository, ['-i', inventory, playbook, ...args], ['mitogen', 'ansible']);
    printRow({ times });
  } finally {
    await lab?.stop();
  }
}

function write(folder, results) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'performance.json'), `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(join(folder, 'performance.svg'), chartOf(results));
  console.log(`Wrote performance.json and performance.svg to ${folder}.`);
}

/** A playbook with findings is timed like any other. */
async function benchmarkPreflight(bench, { inventory }, [playbook]) {
  if (playbook === undefined) throw new Error(`preflight needs the path of a playbook.\n${USAGE}`);
  const command = tsible(['--preflight', ...(inventory ? ['-i', given(inventory)] : []), given(playbook)]);
  const runs = [];
  while (runs.length < bench.runs)
    runs.push(await measure({ ...command, cwd: given('.') }, { ...bench, codes: [0, 4] }));
  console.log(`--preflight on ${playbook}: ${runs[0].stdout.trim().split('\n').at(-1)}`);
  printRow({ times: { tsible: summary(runs) } });
}

/** npm runs a script in the package's folder, wherever it was called. */
function given(path) {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

function count(value) {
  if (!/^[1-9]\d*$/.test(value)) throw new Error(`a count must be a whole number above 0, not '${value}'.`);
  return Number(value);
}
