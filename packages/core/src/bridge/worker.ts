import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reasonOf, TsibleError, UnreachableError } from '../errors/index.js';
import type { ProgramOptions } from '../files/index.js';
import { Channel } from './channel.js';
import type { Callbacks, ErrorKind, Operation, Request, Response, Setup } from './protocol.js';
import { pythonFile } from './python-files.js';

const KEPT_STDERR = 2000;

export class BridgeError extends TsibleError {
  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(`bridge-${kind}`, message);
  }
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

/** One Python process. It serves further requests while one waits for a callback. */
export class Worker {
  /** Whether it runs a task, and so may be killed when that task's time is up. */
  isReserved = false;
  hasEnded = false;
  readonly #child: ChildProcess;
  readonly #channel: Channel<Incoming>;
  readonly #pending = new Map<number, Pending>();
  readonly #ended: Promise<void>;
  #sentSetup: Setup | undefined;
  #count = 0;
  #received = 0;
  #stderr = '';

  constructor([python = '', ...flags]: readonly string[], { cwd, env }: ProgramOptions) {
    const scratch = mkdtempSync(join(tmpdir(), 'tsible-bridge-'));
    // A process group of its own, so that what its plugins started ends with it.
    this.#child = spawn(python, [...flags, '-B', '-X', 'utf8', pythonFile('main.py')], {
      cwd,
      env: { ...env, ANSIBLE_LOCAL_TEMP: scratch },
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      detached: true,
    });
    this.#child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-KEPT_STDERR);
    });
    this.#channel = new Channel(this.#child.stdio[3] as Socket, (message) => this.#receive(message));
    this.#ended = new Promise<string>((resolve) => {
      this.#child.on('error', (error) => resolve(reasonOf(error)));
      this.#child.on('exit', (code, signal) =>
        setImmediate(() => resolve(this.#lastErrorLine() || `${signal ?? `code ${code}`}`)),
      );
    }).then((reason) => this.#cleanUp(`The bridge's Python (${python}) ended: ${reason}`, scratch));
  }

  get isIdle(): boolean {
    return this.#pending.size === 0;
  }

  send<O extends Operation>(request: Request<O>, setup: Setup, onResponse: (response: Response<O>) => void): void {
    const id = ++this.#count;
    this.#pending.set(id, { callbacks: request.callbacks ?? {}, onResponse });
    this.#holdProcess(true);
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
    const { pid, exitCode, signalCode } = this.#child;
    if (!this.hasEnded && pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, 'SIGKILL');
    this.hasEnded = true;
    this.#holdProcess(true);
    return this.#ended;
  }

  #receive(message: Incoming): void {
    this.#received++;
    const pending = this.#pending.get(message.id);
    if (pending === undefined) return;
    if ('callback' in message) return void this.#serve(message, pending.callbacks);
    this.#pending.delete(message.id);
    this.#holdProcess(!this.isIdle || this.hasEnded);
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

  /** An idle worker does not keep Node running. It ends by itself when its socket closes. */
  #holdProcess(isHeld: boolean): void {
    const handles = [this.#child, this.#child.stderr as Socket, this.#child.stdio[3] as Socket];
    for (const handle of handles) isHeld ? handle.ref() : handle.unref();
  }

  #lastErrorLine(): string {
    return this.#stderr.trim().split('\n').at(-1) ?? '';
  }

  #cleanUp(message: string, scratch: string): void {
    this.hasEnded = true;
    for (const stream of this.#child.stdio) stream?.destroy();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    for (const { onResponse } of this.#pending.values()) onResponse({ error: { kind: 'failed', message } });
    this.#pending.clear();
  }
}
