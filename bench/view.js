// What --tui costs beside the plain text, and how soon it shows a host's line. Both run in a real pseudo-terminal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const TSIBLE = here('../packages/cli/bin/tsible-playbook.js');

const SHORTEST_RUN_S = 10;
const MOST_ADDED = 0.15;
const LONGEST_DELAY_MS = 200;

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share + 0.5)];

/** `labs` has a function that starts each kind of hosts. */
export async function benchmarkView(labs, { forks, runs, signal }) {
  const misses = [];
  for (const [kind, start] of Object.entries(labs)) {
    const lab = await start();
    try {
      const run = (words, onText) => inTerminal([TSIBLE, '-i', lab.inventory, '-f', forks, ...words], signal, onText);
      if (kind === 'lab') misses.push(...(await measureDelay(run)));
      misses.push(...(await measureCost(kind, run, runs)));
    } finally {
      await lab.stop();
    }
  }
  if (misses.length > 0) throw new Error(misses.join(' '));
}

/** The work is made longer until it lasts. The two kinds of run then take turns, so that both meet the same load. */
async function measureCost(kind, run, runs) {
  const words = (rounds) => [here('view.yml'), '-t', kind, '-e', `rounds=${rounds}`];
  let rounds = 2;
  for (let seconds = await run(words(rounds)); seconds < 1.3 * SHORTEST_RUN_S; seconds = await run(words(rounds)))
    rounds = Math.ceil((rounds * 1.6 * SHORTEST_RUN_S) / seconds);
  const times = { text: [], '--tui': [] };
  while (times.text.length < runs) {
    times.text.push(await run(words(rounds)));
    times['--tui'].push(await run([...words(rounds), '--tui']));
  }
  for (const [label, all] of Object.entries(times))
    console.log(
      `${kind} hosts, ${rounds} rounds, ${label}: ${quantile(all, 0.5).toFixed(2)} s (of ${all.map((time) => time.toFixed(2)).join(', ')})`,
    );
  const added = quantile(times['--tui'], 0.5) / quantile(times.text, 0.5) - 1;
  console.log(`--tui adds ${(100 * added).toFixed(1)}%.`);
  if (quantile(times.text, 0.5) < SHORTEST_RUN_S) return [`On ${kind} hosts, the runs became too short to count.`];
  return added < MOST_ADDED ? [] : [`On ${kind} hosts, --tui adds more than ${100 * MOST_ADDED}%.`];
}

/** Each line holds the time at which the host printed it. The lab hosts have this machine's clock. */
async function measureDelay(run) {
  const delays = new Map();
  await run([here('view.yml'), '-t', 'delay', '--tui'], (text) => {
    for (const [line, time] of text.matchAll(/stamp \S+ (\d{13})/g))
      if (!delays.has(line)) delays.set(line, Date.now() - Number(time));
  });
  if (delays.size === 0) throw new Error('no line of the hosts was shown.');
  const [median, high, most] = [0.5, 0.95, 1].map((share) => quantile([...delays.values()], share));
  console.log(`Delay of ${delays.size} lines: median ${median} ms, 95% within ${high} ms, longest ${most} ms.`);
  return most < LONGEST_DELAY_MS ? [] : [`A line took ${LONGEST_DELAY_MS} ms or more to show.`];
}

/** Resolves to the seconds that it took. */
async function inTerminal(words, signal, onText = () => {}) {
  const quoted = words.map((word) => `'${String(word).replaceAll("'", "'\\''")}'`).join(' ');
  const started = performance.now();
  const child = spawn('script', ['-qefc', `stty cols 120 rows 40; exec ${quoted}`, '/dev/null'], {
    env: { ...process.env, TERM: 'xterm-256color', CI: undefined },
    signal,
  });
  let end = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    onText(end.slice(-100) + text);
    end = (end + text).slice(-2000);
  });
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`tsible-playbook ended with the code ${code}:\n${end}`);
  return (performance.now() - started) / 1000;
}
