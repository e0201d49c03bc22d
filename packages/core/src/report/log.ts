import { appendFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { reasonOf } from '../errors/index.js';
import { localTime } from '../text/index.js';
import type { Output } from './text/screen.js';

/** Text in the format of Ansible's `log_path`. The file is private, since results may hold secrets. */
export function logOutput(path: string, warn: (message: string) => void): Output {
  let isBroken = false;

  function append(text: string, level: string): void {
    if (isBroken) return;
    try {
      const time = localTime(Date.now()).slice(0, -3).replace('.', ',');
      const prefix = `${time} p=${process.pid} u=${userInfo().username} n=ansible ${level}| `;
      // The lines of an indented result belong to the entry above them.
      appendFileSync(
        path,
        text.replace(/^\n/gm, '').replace(/^(?=[^\s}])/gm, () => prefix),
        { mode: 0o600 },
      );
    } catch (error) {
      isBroken = true;
      warn(`The log file '${path}' cannot be written: ${reasonOf(error)}.`);
    }
  }

  return {
    out: (text) => append(text, 'INFO'),
    err: (text) => append(text, text.includes('[ERROR]') ? 'ERROR' : 'WARNING'),
    columns: 0,
    hasColor: false,
    // Logs are read in terminals, so control characters are escaped.
    isTerminal: true,
  };
}
