// Runs one program under GNU time, and sums up several such runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseRecap } from '../test/support/recap.js';

/**
 * `lab` is given where the hosts' CPU time is wanted too. `codes` are the exit codes that are no failure.
 * The second argument's `env` and `cwd` are those of every program in a benchmark.
 */
export async function measure({ argv, env, cwd }, { stage, signal, lab, codes = [0], env: sharedEnv, cwd: sharedCwd }) {
  const usageFile = join(stage.folder, 'usage');
  const hostsBefore = await lab?.cpuSeconds();
  const started = performance.now();
  const child = spawn('/usr/bin/time', ['-q', '-f', '%U %S %M', '-o', usageFile, ...argv], {
    // Node spends 45 ms at each start on a large NODE_EXTRA_CA_CERTS, which few users set.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ANSIBLE_NOCOLOR: '1', ...sharedEnv, ...env },
    cwd: cwd ?? sharedCwd,
    signal,
  });
  child.stdin.end();
  const ended = once(child, 'exit').then(([code]) => ({ code, seconds: (performance.now() - started) / 1000 }));
  const [stdout, stderr, { code, seconds }] = await Promise.all([text(child.stdout), text(child.stderr), ended]).catch(
    (error) => {
      throw error.code === 'ENOENT' ? new Error("GNU time is missing: install Debian's package 'time'.") : error;
    },
  );
  if (!codes.includes(code))
    throw new Error(`${argv[0]} ended with the code ${code}:\n${stdout.slice(-2000)}${stderr}`);
  const [user, system, kilobytes] = readFileSync(usageFile, 'utf8').split(' ').map(Number);
  return {
    seconds,
    cpuSeconds: user + system,
    hostCpuSeconds: lab && (await lab.cpuSeconds()) - hostsBefore,
    megabytes: (kilobytes * 1024) / 1e6,
    recap: parseRecap(stdout),
    stdout,
  };
}

/** The median of each time, and the most memory. */
export function summary(runs) {
  const median = (key) => runs.map((run) => run[key]).toSorted((a, b) => a - b)[Math.floor(runs.length / 2)];
  const rounded = (number) => (number === undefined ? undefined : Number(number.toFixed(3)));
  return {
    seconds: rounded(median('seconds')),
    cpuSeconds: rounded(median('cpuSeconds')),
    hostCpuSeconds: rounded(median('hostCpuSeconds')),
    megabytes: Math.round(Math.max(...runs.map(({ megabytes }) => megabytes))),
    allSeconds: runs.map(({ seconds }) => rounded(seconds)),
  };
}
