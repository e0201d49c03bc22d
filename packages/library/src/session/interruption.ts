import { setMaxListeners } from 'node:events';
import { TsibleError } from '@tsible/core/module';

/** The two stages in which work is ended: `stop` starts nothing new, and `kill` ends what is running. */
export class Interruption {
  readonly #stages = { stop: new AbortController(), kill: new AbortController() };
  readonly #reason = (): TsibleError => new TsibleError('interrupted', 'User interrupted execution');
  #callers: AbortSignal | undefined;
  #isOver = false;
  /** False while a project loads: no task needs to finish then, so `stop` acts as `kill`. */
  isGraceful = false;

  constructor(private readonly onStage: (stage: 'stop' | 'kill') => void) {
    setMaxListeners(0, this.stopSignal, this.killSignal);
  }

  get stopSignal(): AbortSignal {
    return this.#stages.stop.signal;
  }

  get killSignal(): AbortSignal {
    return this.#stages.kill.signal;
  }

  /** Listens on a derived signal, because Node prints a warning when many runs listen on one shared signal. */
  follow(signal: AbortSignal | undefined): void {
    this.#callers = signal && AbortSignal.any([signal]);
    this.#callers?.addEventListener('abort', this.stop);
    if (signal?.aborted) this.stop();
  }

  readonly stop = (): void => {
    this.#enter('stop');
    if (!this.isGraceful) this.#enter('kill');
  };

  readonly kill = (): void => {
    this.#enter('stop');
    this.#enter('kill');
  };

  end(): void {
    this.#isOver = true;
    this.#callers?.removeEventListener('abort', this.stop);
  }

  #enter(stage: 'stop' | 'kill'): void {
    if (this.#isOver || this.#stages[stage].signal.aborted) return;
    this.#stages[stage].abort(this.stopSignal.reason ?? this.#reason());
    this.onStage(stage);
  }
}
