import { createInterface, emitKeypressEvents, type Key } from 'node:readline';
import { PassThrough } from 'node:stream';
import { nameOfKey } from './controls.js';
import type { Canvas } from './layout/texts.js';

// Switches to the alternate screen, hides the cursor, turns off wrapping, and turns on bracketed paste.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
// The screen is emptied first, or tmux would carry a part of it over after a resize.
const LEAVE = '\x1b[2J\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';
const FATAL_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;
/** How long to wait after Esc to see whether it starts an escape sequence. */
const ESCAPE_MS = 40;

export interface ScreenListener {
  key(name: string): void;
  paste(text: string): void;
  /** Called when the whole screen must be redrawn. */
  lost(): void;
}

/** A terminal that does not know its size reports 0. */
export function currentCanvas(): Canvas {
  return {
    columns: process.stdout.columns || 80,
    rows: process.stdout.rows || 24,
    now: Date.now(),
    cwd: process.cwd(),
  };
}

/** Takes over the terminal until `close`. The terminal is restored however the process exits or is suspended. */
export class FullScreen {
  readonly #undo: (() => void)[] = [];
  #shown: readonly string[] = [];
  #pasted: string | undefined;
  #isEntered = false;

  constructor(private readonly listener: ScreenListener) {
    emitKeypressEvents(process.stdin, createInterface({ input: new PassThrough(), escapeCodeTimeout: ESCAPE_MS }));
    this.#listen(process.stdin, 'keypress', (_text: string, key: Key) => this.#onKey(key));
    // After a hangup every call on the terminal fails. Those errors are ignored, and the SIGHUP handler stops the run.
    this.#listen(process.stdin, 'error', () => {});
    this.#listen(process.stdout, 'resize', () => this.#lose());
    this.#listen(process, 'exit', () => this.#leave());
    for (const signal of FATAL_SIGNALS) this.#listen(process, signal, () => this.#onFatal(signal));
    this.#listen(process, 'SIGTSTP', this.#onStop);
    this.#enter();
  }

  /** Writes the lines that changed. While the terminal's buffer is full, frames are skipped. */
  show(lines: readonly string[]): void {
    if (!this.#isEntered || process.stdout.writableNeedDrain) return;
    const changes = lines
      .map((line, index) => (line === this.#shown[index] ? '' : `\x1b[${index + 1}H\x1b[2K${line}`))
      .join('');
    this.#shown = lines;
    // Synchronized output: a terminal that supports it does not show a half-drawn frame.
    if (changes !== '') process.stdout.write(`\x1b[?2026h${changes}\x1b[?2026l`);
  }

  close(): void {
    this.#leave();
    for (const undo of this.#undo.splice(0)) undo();
  }

  #enter(): void {
    process.stdin.setRawMode(true).resume();
    process.stdout.write(ENTER);
    this.#isEntered = true;
  }

  #leave(): void {
    if (!this.#isEntered) return;
    this.#isEntered = false;
    process.stdout.write(LEAVE);
    process.stdin.setRawMode(false).pause();
  }

  #lose(): void {
    this.#shown = [];
    this.listener.lost();
  }

  #onKey(key: Key): void {
    const name = nameOfKey(key);
    if (name === 'paste-start') this.#pasted = '';
    else if (name === 'paste-end') {
      this.listener.paste(this.#pasted ?? '');
      this.#pasted = undefined;
    } else if (this.#pasted !== undefined && name !== 'ctrl-c') this.#pasted += key.sequence;
    else if (name === 'ctrl-z') this.#suspend(0);
    else if (name === 'ctrl-l') this.#lose();
    else this.listener.key(name);
  }

  /** A signal that the command handles ends the run, and with it the view. Any other must still end the process. */
  #onFatal(signal: NodeJS.Signals): void {
    if (process.listenerCount(signal) > 1) return;
    this.close();
    process.kill(process.pid, signal);
  }

  readonly #onStop = (): void => this.#suspend(process.pid);

  /** `target` is 0 for the whole job, which is what the terminal would have stopped. */
  #suspend(target: number): void {
    this.#leave();
    process.off('SIGTSTP', this.#onStop);
    // This returns when the process is continued.
    process.kill(target, 'SIGTSTP');
    process.on('SIGTSTP', this.#onStop);
    this.#enter();
    this.#lose();
    // Any resize while suspended was signalled to the shell, not to this process.
    process.kill(process.pid, 'SIGWINCH');
  }

  #listen(emitter: NodeJS.EventEmitter, name: string, listener: Parameters<NodeJS.EventEmitter['on']>[1]): void {
    emitter.prependListener(name, listener);
    this.#undo.push(() => emitter.off(name, listener));
  }
}
