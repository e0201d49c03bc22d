import { type Run, TsibleError } from '@tsible/library';

export const INTERRUPTION = new TsibleError(
  { code: 'interrupted', message: 'User interrupted execution' },
  { exitCode: 99 },
);

/** Ctrl-C and SIGTERM: the first stops, the second kills, and the third gives up on a host that does not answer. SIGHUP only stops. */
export class Interrupts {
  readonly #stop = new AbortController();
  readonly signal: AbortSignal = this.#stop.signal;
  #watched: { readonly run: Run; tell(stage: 'stop' | 'kill'): void } | undefined;
  #count = 0;

  constructor() {
    for (const name of ['SIGINT', 'SIGTERM'] as const) process.on(name, this.interrupt);
    // A closing terminal and its shell each send one, which must not count as two.
    process.on('SIGHUP', () => this.#count === 0 && this.interrupt());
  }

  watch(run: Run, tell: (stage: 'stop' | 'kill') => void): void {
    this.#watched = { run, tell };
  }

  readonly interrupt = (): void => {
    const stage = ++this.#count === 1 ? 'stop' : 'kill';
    if (this.#count > 1 && this.#watched === undefined) exit();
    if (this.#count > 2 && this.#watched !== undefined) {
      giveUp(this.#watched.run);
      return;
    }
    this.#watched?.tell(stage);
    if (stage === 'stop') this.#stop.abort();
    else this.#watched?.run.kill();
  };
}

/** The process ends in the turn after the result, by when the command has completed its outputs. */
function giveUp(run: Run): void {
  const exitSoon = (): void => void setImmediate(exit);
  run.result.then(exitSoon, exitSoon);
  run.abandon();
}

function exit(): never {
  process.exit(INTERRUPTION.exitCode);
}
