import { type Run, TsibleError } from '@tsible/library';

export const INTERRUPTION = new TsibleError(
  { code: 'interrupted', message: 'User interrupted execution' },
  { exitCode: 99 },
);

/** Ctrl-C and SIGTERM: the first stops, the second kills, and the third gives up on a host that does not answer. */
export class Interrupts {
  readonly #stop = new AbortController();
  readonly signal: AbortSignal = this.#stop.signal;
  #watched: { readonly run: Run; tell(stage: 'stop' | 'kill'): void } | undefined;
  #count = 0;

  constructor() {
    for (const name of ['SIGINT', 'SIGTERM'] as const) process.on(name, this.interrupt);
  }

  watch(run: Run, tell: (stage: 'stop' | 'kill') => void): void {
    this.#watched = { run, tell };
  }

  readonly interrupt = (): void => {
    const stage = ++this.#count === 1 ? 'stop' : 'kill';
    if (this.#count > (this.#watched === undefined ? 1 : 2)) process.exit(INTERRUPTION.exitCode);
    this.#watched?.tell(stage);
    if (stage === 'stop') this.#stop.abort();
    else this.#watched?.run.kill();
  };
}
