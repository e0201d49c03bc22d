import { appendFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { type Output, reasonOf, type Settings } from '@tsible/core';

/** The process's own streams. Lines are gathered and written once for each turn of the event loop. */
export class ProcessOutput implements Output {
  readonly isTerminal = process.stdout.isTTY === true;
  hasColor = false;
  #pending = '';
  #logPath: string | undefined;
  #isHeld = false;

  configure({ forceColor, noColor, logPath }: Settings): void {
    this.hasColor = forceColor || (this.isTerminal && !noColor && !process.env.NO_COLOR && process.env.TERM !== 'dumb');
    this.#logPath = logPath;
  }

  get columns(): number {
    return process.stdout.columns ?? 0;
  }

  out(text: string): void {
    if (this.#pending === '') setImmediate(() => this.flush());
    this.#pending += text;
  }

  err(text: string): void {
    this.flush();
    process.stderr.write(text);
    this.#log(text, text.includes('[ERROR]') ? 'ERROR' : 'WARNING');
  }

  flush(): void {
    const text = this.#pending;
    if (text === '' || this.#isHeld) return;
    this.#pending = '';
    process.stdout.write(text);
    this.#log(text, 'INFO');
  }

  /** Keeps other hosts' results from being printed into the middle of a question. */
  async holding<T>(work: () => Promise<T>): Promise<T> {
    this.flush();
    this.#isHeld = true;
    try {
      return await work();
    } finally {
      this.#isHeld = false;
      this.flush();
    }
  }

  /** Ansible's `log_path` format. The file is private, since results may hold secrets. */
  #log(text: string, level: string): void {
    const path = this.#logPath;
    if (path === undefined) return;
    const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
    const prefix = `${local.toISOString().slice(0, -1).replace('T', ' ').replace('.', ',')} p=${process.pid} u=${userInfo().username} n=ansible ${level}| `;
    // The lines of an indented result belong to the entry above them.
    const entries = stripVTControlCharacters(text)
      .replace(/^\n/gm, '')
      .replace(/^(?=[^\s}])/gm, () => prefix);
    try {
      appendFileSync(path, entries, { mode: 0o600 });
    } catch (error) {
      this.#logPath = undefined;
      process.stderr.write(`[WARNING]: The log file '${path}' cannot be written: ${reasonOf(error)}.\n`);
    }
  }
}
