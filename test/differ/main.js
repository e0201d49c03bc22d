// Runs generated cases with Ansible and with tsible, or as a plan and for real, and reports where they differ.
// See docs/testing.md.
import { randomInt } from 'node:crypto';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { ANSIBLE_BIN } from '../support/ansible.js';
import { compareKind } from './compare.js';
import { KINDS } from './kinds.js';
import { describeDifferences, describeTotals } from './report.js';

const USAGE = `usage: npm run differ -- [--kind ${KINDS.map(({ name }) => name).join('|')}]... [--seed N] [--count N] [--shrink N] [--ansible BIN_FOLDER]`;

function refuse(reason) {
  console.error(`${reason}\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const text = { type: 'string' };
  const options = { kind: { ...text, multiple: true }, seed: text, count: text, shrink: text, ansible: text };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    return refuse(error.message);
  }
}

function wholeNumber(name, fallback, least) {
  const text = options[name];
  if (text === undefined) return fallback;
  return /^\d+$/.test(text) && Number(text) >= least ? Number(text) : refuse(`--${name} takes a number from ${least}.`);
}

const options = readOptions();
const kinds =
  options.kind?.map((name) => KINDS.find((kind) => kind.name === name) ?? refuse(`No kind is named '${name}'.`)) ??
  KINDS;
const seed = wholeNumber('seed', randomInt(2 ** 31), 0);
const shrinkLimit = wholeNumber('shrink', 10, 0);
const tools = {
  ansible: { name: 'ansible', bin: resolve(options.ansible ?? ANSIBLE_BIN) },
  tsible: { name: 'tsible', bin: fileURLToPath(new URL('../../node_modules/.bin', import.meta.url)) },
};

console.log(`seed ${seed}`);
const reports = [];
for (const kind of kinds) {
  const count = wholeNumber('count', kind.defaultCount, 1);
  let shownAt = Date.now();
  const onProgress = (done, differing) => {
    if (Date.now() - shownAt < 30_000) return;
    shownAt = Date.now();
    console.error(`${kind.name}: ${done} of ${count} run, ${differing} differ`);
  };
  reports.push(await compareKind(kind, tools, { seed, count, shrinkLimit, onProgress }));
  process.stdout.write(describeDifferences(reports.at(-1)));
}
process.stdout.write(reports.map(describeTotals).join(''));
process.exitCode = reports.some(({ differences }) => differences.length > 0) ? 1 : 0;
