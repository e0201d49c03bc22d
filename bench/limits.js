// How long each input past a limit takes to be refused, and how time and memory grow with ten times the input.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { play, writeProject } from '../test/support/files.js';
import { PAST_LIMITS } from '../test/support/past-limits.js';

const command = fileURLToPath(new URL('../packages/cli/bin/tsible-playbook.js', import.meta.url));
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');
const variables = (text) => ({ 'play.yml': play('- debug: {msg: "{{ a | length }}"}'), 'group_vars/all.yml': text });

/** What is scaled, a large size in real use, and the project of a size. */
const GROWTH = [
  [
    'variables in a file',
    5000,
    (n) => variables(`a:\n${lines(n, (k) => `  key${k}: {name: "value ${k}", port: ${k}}`)}`),
  ],
  ['aliases', 2000, (n) => variables(`b: &b {x: 1, y: [2, 3]}\na:\n${lines(n, (k) => `- {<<: *b, n: ${k}}`)}`)],
  ['hosts', 1000, (n) => ({ 'play.yml': play('- debug:', 'all'), hosts: `h[1:${n}]` })],
  [
    'passes of a template loop',
    100_000,
    (n) => ({ 'play.yml': play(`- set_fact: {a: "{% for n in range(${n}) %}{{ n }}{% endfor %}"}`) }),
  ],
  [
    'nested includes',
    40,
    (n) => ({
      'play.yml': play('- include_tasks: i.yml'),
      'i.yml': `- set_fact: {n: "{{ n | default(0) + 1 }}"}\n- {include_tasks: i.yml, when: n < ${n}}`,
    }),
  ],
  ['lines that a command prints', 200_000, (n) => ({ 'play.yml': play(`- command: seq ${n}`) })],
];

function measure(files, setup = ':', flags = '') {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  writeProject(folder, files);
  spawnSync('sh', ['-c', setup], { cwd: folder });
  const peak =
    "data:text/javascript,import fs from 'node:fs'; process.on('exit', () => fs.writeFileSync('peak', String(process.resourceUsage().maxRSS)))";
  const args = [
    '--max-old-space-size=512',
    '--import',
    peak,
    command,
    '-i',
    'hosts',
    'play.yml',
    ...flags.split(' ').filter(Boolean),
  ];
  const start = performance.now();
  const { status } = spawnSync(process.execPath, args, { cwd: folder, stdio: 'ignore' });
  const seconds = (performance.now() - start) / 1000;
  const megabytes = Number(readFileSync(join(folder, 'peak'), 'utf8')) / 1024;
  rmSync(folder, { recursive: true });
  return { status, seconds, megabytes };
}

const text = ({ status, seconds, megabytes }) => `exit ${status}, ${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;

for (const [limit, what, ...input] of PAST_LIMITS) console.log(`${limit}, ${what}: ${text(measure(...input))}`);
for (const [what, size, make] of GROWTH) {
  const [usual, tenfold] = [measure(make(size)), measure(make(size * 10))];
  const ratio = (key) => (tenfold[key] / usual[key]).toFixed(1);
  console.log(
    `${size} ${what}: ${text(usual)}; tenfold: ${text(tenfold)}; time x${ratio('seconds')}, memory x${ratio('megabytes')}`,
  );
}
