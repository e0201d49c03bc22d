// What `copy` takes for an unchanged tree beside `rsync -c`, and the controller's memory while a large file travels.
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseRecap } from '../test/support/recap.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const TSIBLE = here('../packages/cli/bin/tsible-playbook.js');

const FILES = 2000;
const LARGE_MIB = 1024;
const MOST_TIMES_RSYNC = 3;
const MOST_MEMORY_MB = 200;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** `run` runs a program, and gives what it printed. */
export async function benchmarkTrees(start, { runs, run }) {
  const lab = await start();
  const folder = mkdtempSync(join(tmpdir(), 'tsible-bench-'));
  async function play(tag, changes, nodeOptions = []) {
    const words = ['-i', lab.inventory, here('trees.yml'), '-t', tag, '-e', JSON.stringify({ folder })];
    const { changed } = parseRecap(await run(process.execPath, [...nodeOptions, TSIBLE, ...words])).h1;
    if (changed !== changes) throw new Error(`'${tag}' made ${changed} changes, not ${changes}.`);
  }
  try {
    const misses = [
      ...(await measureTree(folder, play, rsyncTo(lab, run), runs)),
      ...(await measureMemory(folder, play)),
    ];
    if (misses.length > 0) throw new Error(misses.join(' '));
  } finally {
    rmSync(folder, { recursive: true });
    await lab.stop();
  }
}

function rsyncTo({ hosts: [{ address }], keyFile, knownHostsFile }, run) {
  const ssh = `ssh -F none -i '${keyFile}' -o 'UserKnownHostsFile=${knownHostsFile}'`;
  return async (tree) => {
    const changes = await run('rsync', ['-rci', '-e', ssh, `${tree}/`, `deploy@${address}:tree/`]);
    if (changes !== '') throw new Error(`rsync found differences:\n${changes.slice(0, 2000)}`);
  };
}

/** The two take turns, so that both meet the same load. */
async function measureTree(folder, play, rsync, runs) {
  const tree = join(folder, 'tree');
  for (let index = 0; index < FILES; index++) {
    const path = join(tree, `d${index % 10}`, `d${index % 100}`, `f${index}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, randomBytes(100 + ((index * 37) % 8000)));
  }
  console.log(`First copy of ${FILES} files: ${(await timed(() => play('tree', 1))).toFixed(2)} s`);
  const times = { copy: [], 'rsync -c': [] };
  while (times.copy.length < runs) {
    times.copy.push(await timed(() => play('tree', 0)));
    times['rsync -c'].push(await timed(() => rsync(tree)));
  }
  for (const [label, all] of Object.entries(times))
    console.log(
      `Unchanged, ${label}: ${median(all).toFixed(2)} s (of ${all.map((time) => time.toFixed(2)).join(', ')})`,
    );
  const ratio = median(times.copy) / median(times['rsync -c']);
  console.log(`copy takes ${ratio.toFixed(1)} times as long as rsync -c.`);
  return ratio < MOST_TIMES_RSYNC ? [] : [`copy takes ${MOST_TIMES_RSYNC} times as long as rsync -c, or more.`];
}

async function measureMemory(folder, play) {
  for (let written = 0; written < LARGE_MIB; written++) appendFileSync(join(folder, 'large'), randomBytes(2 ** 20));
  const [probe, peak] = [join(folder, 'probe.cjs'), join(folder, 'peak')];
  const record = `require('node:fs').writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS))`;
  writeFileSync(probe, `process.on('exit', () => ${record});`);
  const misses = [];
  for (const module of ['copy', 'fetch']) {
    const seconds = await timed(() => play(module, 1, ['--require', probe]));
    const megabytes = (Number(readFileSync(peak, 'utf8')) * 1024) / 1e6;
    console.log(`${module} of 1 GiB: ${seconds.toFixed(1)} s, at most ${megabytes.toFixed(0)} MB resident`);
    if (megabytes >= MOST_MEMORY_MB) misses.push(`${module} needs ${MOST_MEMORY_MB} MB or more.`);
  }
  return misses;
}

async function timed(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}
