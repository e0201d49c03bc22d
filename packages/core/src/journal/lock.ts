import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { TsibleError } from '../errors/index.js';

/**
 * Locks a file for this run, and returns the function that unlocks it. Each run first creates its own lock file and
 * then looks for others. Two runs that start together may both be refused, but are never both admitted.
 */
export function lock(path: string): () => void {
  const prefix = `${basename(path)}.lock,`;
  const own = prefix + [encodeURIComponent(hostname()), process.pid, startOfProcess(), randomUUID()].join(',');
  const folder = dirname(path);
  const release = (name = own): void => rmSync(join(folder, name), { force: true });
  writeFileSync(join(folder, own), '', { mode: 0o600 });
  for (const name of readdirSync(folder).filter((entry) => entry.startsWith(prefix) && entry !== own)) {
    const [machine = '', pid, start] = name.slice(prefix.length).split(',');
    if (machine === encodeURIComponent(hostname()) && !isRunning(Number(pid), Number(start))) {
      release(name);
      continue;
    }
    release();
    throw new TsibleError(
      'journal-locked',
      `Another run, process ${pid} on ${machine}, is using the journal '${path}'.`,
      {
        hint: `If that run is gone, remove '${join(folder, name)}'.`,
      },
    );
  }
  return release;
}

function startOfProcess(): number {
  return Math.round(performance.timeOrigin);
}

/** The start time is compared too, because in a container each run may get the same process id. */
function isRunning(pid: number, start: number): boolean {
  if (pid === process.pid) return start === startOfProcess();
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
