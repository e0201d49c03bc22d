import { type Run, TsibleError } from '@tsible/library';

export const INTERRUPTION = new TsibleError(
  { code: 'interrupted', message: 'User interrupted execution' },
  { exitCode: 99 },
);

/**
 * Handles Ctrl-C and SIGTERM: the first stops the run, the second kills its commands, and the third abandons
 * unresponsive hosts. SIGHUP only stops.
 */
export class Interrupts {
  readonly #stop = new AbortController();
  readonly signal: AbortSignal = this.#stop.signal;
  #watched: { readonly run: Run<unknown>; onInterrupt(stage: 'stop' | 'kill'): void } | undefined;
  #count = 0;

  constructor() {
    for (const name of ['SIGINT', 'SIGTERM'] as const) process.on(name, this.interrupt);
    // A closing terminal and its shell each send a SIGHUP, which must not count as two interrupts.
    process.on('SIGHUP', () => this.#count === 0 && this.interrupt());
  }

  watch(run: Run<unknown>, onInterrupt: (stage: 'stop' | 'kill') => void): void {
    this.#watched = { run, onInterrupt };
  }

  readonly interrupt = (): void => {
    const stage = ++this.#count === 1 ? 'stop' : 'kill';
    if (this.#count > 1 && this.#watched === undefined) exit();
    if (this.#count > 2 && this.#watched !== undefined) {
      abandonAndExit(this.#watched.run);
      return;
    }
    this.#watched?.onInterrupt(stage);
    if (stage === 'stop') this.#stop.abort();
    else this.#watched?.run.kill();
  };
}

/** Exits one event loop turn after the result, so that the command can finish writing its outputs. */
function abandonAndExit(run: Run<unknown>): void {
  const exitSoon = (): void => void setImmediate(exit);
  run.result.then(exitSoon, exitSoon);
  run.abandon();
}

function exit(): never {
  process.exit(INTERRUPTION.exitCode);
}
