// Plans real playbooks on fresh hosts, applies them, and compares. Then it does the same on the converged hosts.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareAnswers, compareFiles } from '../../test/support/plan-comparison.js';
import { recordTree, treeDifferences } from '../../test/support/plan-tree.js';
import { measure } from '../measure.js';
import { printRow, verdictOf } from '../report.js';
import { tsible } from '../runners.js';
import { checksOf, printFindings, printTable } from './findings.js';
import { SUBJECTS } from './subjects.js';

export async function planAccuracy(bench, asked) {
  const unknown = asked.find((name) => !Object.hasOwn(SUBJECTS, name));
  if (unknown !== undefined)
    throw new Error(`there is no playbook '${unknown}'. Choose from ${Object.keys(SUBJECTS).join(', ')}.`);
  const [fresh, converged, failed] = [{}, {}, []];
  for (const name of asked.length > 0 ? asked : Object.keys(SUBJECTS)) {
    console.log(name);
    try {
      [fresh[name], converged[name]] = await examine(bench, name);
      printFindings('fresh', fresh[name]);
      printFindings('converged', converged[name]);
    } catch (error) {
      bench.signal.throwIfAborted();
      failed.push(name);
      printRow({ error: error.message });
    }
  }
  printTable('Fresh hosts', fresh);
  printTable('Converged hosts', converged);
  const checks = checksOf(Object.values(fresh), Object.values(converged));
  printRow({ checks });
  const short = [...failed, ...checks.filter((check) => verdictOf(check) === 'MISSED').map(({ name }) => name)];
  if (short.length > 0) throw new Error(`these fell short: ${short.join('; ')}.`);
}

async function examine(bench, name) {
  const subject = await SUBJECTS[name](bench);
  try {
    const home = join(bench.stage.folder, bench.stage.fresh('home'));
    mkdirSync(home);
    const env = { ...bench.bridge, ...subject.env, HOME: home };
    const run = async (file, flags, codes) => {
      const { stdout } = await measure(tsible([...flags, ...subject.args], env), { ...bench, codes });
      keep(bench.out, `${name}-${file}`, stdout);
      return stdout;
    };
    const plan = async (state) => JSON.parse(await run(`${state}.json`, ['--plan', '--output', 'json'], [0, 2]));
    const apply = async (state) => (await run(`${state}.jsonl`, ['--output', 'jsonl'])).trim().split('\n');

    const before = new Map();
    for (const host of Object.values(subject.hosts)) before.set(host, await recordTree(host));
    const first = await plan('fresh');
    const written = await onEach(subject.hosts, async (host) =>
      treeDifferences(before.get(host), await recordTree(host)),
    );
    return [
      { ...(await compare(first, await apply('fresh'), subject.hosts)), written },
      await compare(await plan('converged'), await apply('converged'), subject.hosts),
    ];
  } finally {
    await subject.stop();
  }
}

async function compare(plan, lines, hosts) {
  const events = lines.map((line) => JSON.parse(line));
  const files = await onEach(hosts, (host, name) => compareFiles(plan.hosts[name]?.changes ?? [], host));
  return { pairs: compareAnswers(plan, events), files, hasFailed: plan.verdict === 'fails' };
}

/** Joins the lists of all hosts, and adds its host's name to each entry. */
async function onEach(hosts, list) {
  const listOf = async ([name, host]) => (await list(host, name)).map((entry) => ({ ...entry, host: name }));
  return (await Promise.all(Object.entries(hosts).map(listOf))).flat();
}

function keep(folder, name, text) {
  if (folder === undefined) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), text);
}
