import type { Duplex } from 'node:stream';

/** Applies a timeout to each wait for a peer, and destroys the request's sockets on release. */
export class Deadline {
  readonly #sockets: Duplex[] = [];
  readonly #timers = new Set<NodeJS.Timeout>();
  #released = false;

  constructor(
    private readonly seconds: number,
    readonly signal: AbortSignal,
    private readonly timedOut: () => Error,
  ) {}

  /** Progress in one wait restarts the others, so that a long upload does not time out the wait for its answer. */
  race<T>(work: Promise<T>): Promise<T> {
    const { signal } = this;
    let stop = (): void => {};
    const limit = new Promise<never>((_, reject) => {
      const abort = (): void => reject(signal.reason);
      const timer = setTimeout(() => reject(this.timedOut()), Math.min(this.seconds * 1000, 2 ** 31 - 1));
      this.#timers.add(timer);
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      stop = () => {
        clearTimeout(timer);
        this.#timers.delete(timer);
        for (const other of this.#timers) other.refresh();
        signal.removeEventListener('abort', abort);
      };
    });
    return Promise.race([work, limit]).finally(stop);
  }

  async *each<T>(source: AsyncIterable<T>): AsyncGenerator<T> {
    const iterator = source[Symbol.asyncIterator]();
    for (let next = await this.race(iterator.next()); !next.done; next = await this.race(iterator.next()))
      yield next.value;
  }

  /** A socket that arrives after the release is destroyed at once. Its errors reach whoever reads it. */
  own<S extends Duplex>(socket: S): S {
    socket.on('error', () => {});
    if (this.#released) socket.destroy();
    else this.#sockets.push(socket);
    return socket;
  }

  release(): void {
    this.#released = true;
    for (const socket of this.#sockets.reverse()) socket.destroy();
  }
}
