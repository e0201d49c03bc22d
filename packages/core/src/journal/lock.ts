import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { TsibleError } from '../errors/index.js';

/**
 * Takes a file for this run alone, and gives the function that lets it go. Each contender first leaves its own
 * mark and then looks for others, so two at once may both be refused, and are never both let in.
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

/** In a container, each run may have the process id of the last. */
function isRunning(pid: number, start: number): boolean {
  if (pid === process.pid) return start === startOfProcess();
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
