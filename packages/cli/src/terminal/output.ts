import { withVisibleControls } from '@tsible/core/text';
import type { Report, Settings } from '@tsible/library';

const MOST_PENDING = 256 * 1024;

/** The process's stdout and stderr. Lines are buffered and written once for each turn of the event loop. */
export class ProcessOutput {
  readonly isTerminal = process.stdout.isTTY === true;
  hasColor = false;
  #pending = '';
  #isHeld = false;
  #hasTransient = false;

  configure(settings: Settings): void {
    const isWanted = !settings.get('nocolor') && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
    this.hasColor = settings.get('force_color') === true || (this.isTerminal && isWanted);
  }

  /** Creates a report that writes to these streams. */
  report(format: Report['format'], { isStreaming = false } = {}): Report {
    return {
      format,
      isStreaming,
      hasColor: this.hasColor,
      write: (text) => this.out(text),
      writeError: (text) => this.err(text),
      get columns() {
        return process.stdout.isTTY ? process.stdout.columns : undefined;
      },
    };
  }

  out(text: string): void {
    if (this.#pending === '') setImmediate(() => this.flush());
    this.#pending += text;
    if (this.#pending.length > MOST_PENDING) this.flush();
  }

  /** Prints text from the user's files. On a terminal, control characters are escaped. */
  line(text: string): void {
    const shown = this.isTerminal ? withVisibleControls(text) : text;
    this.out(shown.endsWith('\n') ? shown : `${shown}\n`);
  }

  err(text: string): void {
    this.flush();
    process.stderr.write(text);
  }

  /** Prints the command's own error or warning on stderr, in Ansible's colour. */
  alert(text: string, tone: 'error' | 'warning'): void {
    const shown = process.stderr.isTTY ? withVisibleControls(text) : text;
    this.err(this.hasColor ? `\x1b[${tone === 'error' ? '0;31' : '1;35'}m${shown}\x1b[0m\n` : `${shown}\n`);
  }

  /** Shows a status line below the output, on a terminal only. The next write replaces it, and '' erases it. */
  transient(text: string): void {
    if (this.#isHeld || (text === '' && !this.#hasTransient)) return;
    process.stdout.write(`\r${this.hasColor && text !== '' ? `\x1b[2m${text}\x1b[0m` : text}\x1b[K`);
    this.#hasTransient = text !== '';
  }

  flush(): void {
    this.transient('');
    const text = this.#pending;
    if (text === '' || this.#isHeld) return;
    this.#pending = '';
    process.stdout.write(text);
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
}
