import type { Socket } from 'node:net';
import { reasonOf, TsibleError, UnreachableError } from '../errors/index.js';
import { Channel } from './channel.js';
import type { Callbacks, ErrorKind, Operation, Request, Response, Setup } from './protocol.js';

export class BridgeError extends TsibleError {
  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(`bridge-${kind}`, message);
  }
}

/** A Python process that has been started, or soon will be. */
export interface WorkerProcess {
  readonly socket: Promise<Socket>;
  /** Resolves, once the process is gone, to the error for the requests that it had not answered. */
  readonly ended: Promise<NonNullable<Response['error']>>;
  /** Kills it together with the programs that it has started. */
  kill(): void;
}

interface CallbackMessage {
  readonly callback: keyof Callbacks;
  readonly number: number;
  /** Not validated, because the sender is tsible's own script. */
  readonly arguments: never;
}

type Incoming = { readonly id: number } & (Response | CallbackMessage);

interface Pending {
  readonly callbacks: Partial<Callbacks>;
  onResponse(response: Response): void;
}

/** The requests to one Python process. It serves further requests while one waits for a callback. */
export class Worker {
  /** Whether it runs a task or is dedicated to a plugin. It may then be killed, and so takes no shared requests. */
  isReserved = false;
  hasEnded = false;
  readonly #channel: Channel<Incoming>;
  readonly #pending = new Map<number, Pending>();
  readonly #ended: Promise<void>;
  #sentSetup: Setup | undefined;
  #count = 0;
  #received = 0;

  constructor(private readonly process: WorkerProcess) {
    this.#channel = new Channel(process.socket, (message) => this.#receive(message));
    this.#ended = process.ended.then((error) => {
      this.hasEnded = true;
      for (const { onResponse } of this.#pending.values()) onResponse({ error });
      this.#pending.clear();
    });
  }

  get isIdle(): boolean {
    return this.#pending.size === 0;
  }

  send<O extends Operation>(request: Request<O>, setup: Setup, onResponse: (response: Response<O>) => void): void {
    const id = ++this.#count;
    this.#pending.set(id, { callbacks: request.callbacks ?? {}, onResponse });
    this.#channel.keepNodeRunning(true);
    const changed = setup === this.#sentSetup ? undefined : setup;
    this.#channel.send({ id, operation: request.operation, arguments: request.arguments, setup: changed });
    this.#sentSetup = setup;
  }

  /** Blocks until the worker has sent a message, or for at most `limitMs`. */
  listenNow(limitMs: number): void {
    const received = this.#received;
    if (received > 0) this.#channel.receiveNow(() => this.#received > received, limitMs);
  }

  kill(): Promise<void> {
    this.hasEnded = true;
    this.#channel.keepNodeRunning(true);
    this.process.kill();
    return this.#ended;
  }

  #receive(message: Incoming): void {
    this.#received++;
    const pending = this.#pending.get(message.id);
    if (pending === undefined) return;
    if ('callback' in message) return void this.#serve(message, pending.callbacks);
    this.#pending.delete(message.id);
    // An idle worker does not keep Node running. It ends by itself when its socket closes.
    this.#channel.keepNodeRunning(!this.isIdle || this.hasEnded);
    pending.onResponse(message);
  }

  async #serve({ callback, number, arguments: given }: CallbackMessage, callbacks: Partial<Callbacks>): Promise<void> {
    try {
      // A callback may arrive in the middle of a render, which must finish before another starts.
      await undefined;
      this.#channel.send({ reply: number, value: await callbacks[callback]?.(given) });
    } catch (error) {
      const kind = error instanceof UnreachableError ? 'unreachable' : 'failed';
      this.#channel.send({ reply: number, error: { kind, message: reasonOf(error) } });
    }
  }
}
