// `copy` of a tree beside rsync, and `copy` and `fetch` of a large file beside scp.
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { measure, summary } from './measure.js';
import { within } from './race.js';
import { here, tsible } from './runners.js';

const FILES = 2000;
const LARGE_MIB = 1024;

/** Each first copy goes to a new directory, and the unchanged copy to the same one again. */
export async function trees(bench) {
  const { play, remote, ssh, folder } = await open(bench);
  for (let index = 0; index < FILES; index++) {
    const path = join(folder, 'tree', `d${index % 10}`, `d${index % 100}`, `f${index}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, randomBytes(100 + ((index * 37) % 8000)));
  }
  const rsync = (name) =>
    measure({ argv: ['rsync', '-rc', '-e', ['ssh', ...ssh].join(' '), `${folder}/tree/`, remote(name)] }, bench);
  const runs = { tsible: [], rsync: [], unchanged: [], 'rsync again': [] };
  while (runs.tsible.length < bench.runs) {
    const [ours, theirs] = [bench.stage.fresh('tree'), bench.stage.fresh('tree')];
    runs.tsible.push(await play('tree', 1, ours));
    runs.rsync.push(await rsync(theirs));
    runs.unchanged.push(await play('tree', 0, ours));
    runs['rsync again'].push(await rsync(theirs));
  }
  const times = summaries(runs);
  const unchanged = times.unchanged.seconds / times['rsync again'].seconds;
  return {
    times,
    checks: [within(times, 'rsync', 3), { name: 'times the time of rsync, unchanged', value: unchanged, most: 3 }],
  };
}

export async function largeFile(bench) {
  const { play, remote, ssh, folder } = await open(bench);
  const [large, fetched] = [join(folder, 'large'), join(folder, 'fetched')];
  for (let written = 0; written < LARGE_MIB; written++) appendFileSync(large, randomBytes(2 ** 20));
  const scp = (from, to) => measure({ argv: ['scp', '-q', ...ssh, from, to] }, bench);
  const removeRemote = () => measure({ argv: ['ssh', ...ssh, remote('').slice(0, -1), 'rm large'] }, bench);
  const runs = { copy: [await play('copy', 1, 'large')], fetch: [await play('fetch', 1, 'large')] };
  rmSync(fetched);
  await removeRemote();
  runs['scp to'] = [await scp(large, remote('large'))];
  runs['scp from'] = [await scp(remote('large'), fetched)];
  await removeRemote();
  const times = summaries(runs);
  const checks = Object.entries({ copy: 'scp to', fetch: 'scp from' }).flatMap(([ours, theirs]) => [
    { name: `times the time of scp, ${ours}`, value: times[ours].seconds / times[theirs].seconds, most: 1.5 },
    { name: `MB at the peak, ${ours}`, value: times[ours].megabytes, most: 199 },
  ]);
  return { times, checks };
}

async function open(bench) {
  const { inventory, hosts, keyFile, knownHostsFile } = await bench.stage.lab();
  const folder = join(bench.stage.folder, bench.stage.fresh('files'));
  mkdirSync(folder);
  async function play(tag, changes, name) {
    const args = [
      '-i',
      inventory,
      '-l',
      'h1',
      here('trees.yml'),
      '-t',
      tag,
      '-e',
      JSON.stringify({ folder, target: name }),
    ];
    const run = await measure(tsible(args), bench);
    if (run.recap.h1.changed !== changes)
      throw new Error(`'${tag}' made ${run.recap.h1.changed} changes, not ${changes}.`);
    return run;
  }
  const ssh = ['-F', 'none', '-i', keyFile, '-o', `UserKnownHostsFile=${knownHostsFile}`];
  return { play, ssh, folder, remote: (path) => `deploy@${hosts[0].address}:${path}` };
}

function summaries(runs) {
  return Object.fromEntries(Object.entries(runs).map(([name, all]) => [name, summary(all)]));
}
