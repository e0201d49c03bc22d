import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { reasonOf, TsibleError, UnreachableError } from '../errors/index.js';
import { isFile, type ProgramOptions } from '../files/index.js';
import { Channel } from './channel.js';

/** Beside the bundle in `dist`, or beside `src`. */
const SCRIPTS = ['./python/main.py', '../../python/main.py'].map((path) =>
  fileURLToPath(new URL(path, import.meta.url)),
);
const KEPT_STDERR = 2000;

/** `missing`: no such plugin. `unsupported`: no usable Ansible. `undefined`: a plugin used an undefined variable. */
type FaultKind = 'failed' | 'missing' | 'undefined' | 'unreachable' | 'unsupported';

export class BridgeError extends TsibleError {
  constructor(
    readonly kind: FaultKind,
    message: string,
  ) {
    super(`bridge-${kind}`, message);
  }
}

export interface Message {
  readonly kind: 'warning' | 'deprecation' | 'notice';
  readonly text: string;
}

/** What Python may ask for while it serves a request. Each function checks nothing: its caller is our own script. */
export type Callbacks = Readonly<Record<string, (given: never) => Promise<unknown>>>;

export interface Request {
  readonly operation: string;
  readonly arguments: object;
  readonly callbacks?: Callbacks;
  onMessage?(message: Message): void;
}

export interface Answer {
  readonly value?: unknown;
  readonly error?: { readonly kind: FaultKind; readonly message: string };
  readonly messages?: readonly Message[];
}

interface Callback {
  readonly callback: string;
  readonly number: number;
  readonly arguments: never;
}

interface Pending {
  readonly request: Request;
  settle(answer: Answer): void;
}

/** One Python process. It serves further requests while one waits for a callback. */
export class Worker {
  /** Whether it runs a task, and so may be killed when that task's time is up. */
  isReserved = false;
  hasEnded = false;
  readonly #child: ChildProcess;
  readonly #channel: Channel<{ readonly id: number } & (Answer | Callback)>;
  readonly #pending = new Map<number, Pending>();
  readonly #ended: Promise<void>;
  #sentSetup: object | undefined;
  #count = 0;
  #heard = 0;
  #stderr = '';

  constructor([python = '', ...flags]: readonly string[], { cwd, env }: ProgramOptions) {
    const scratch = mkdtempSync(join(tmpdir(), 'tsible-bridge-'));
    // A process group of its own, so that what its plugins started ends with it.
    this.#child = spawn(python, [...flags, '-B', '-X', 'utf8', SCRIPTS.find(isFile) ?? ''], {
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
        setImmediate(() => resolve(this.#lastWords() || `${signal ?? `code ${code}`}`)),
      );
    }).then((reason) => this.#bury(`The bridge's Python (${python}) ended: ${reason}`, scratch));
  }

  get isIdle(): boolean {
    return this.#pending.size === 0;
  }

  /** `setup` travels with the first request after it has changed. */
  send(request: Request, setup: object, settle: Pending['settle']): void {
    const id = ++this.#count;
    this.#pending.set(id, { request, settle });
    this.#holdProcess(true);
    const changed = setup === this.#sentSetup ? undefined : setup;
    this.#channel.send({ id, operation: request.operation, arguments: request.arguments, setup: changed });
    this.#sentSetup = setup;
  }

  /** Blocks until the worker has said anything, or for at most `limitMs`. */
  listenNow(limitMs: number): void {
    const heard = this.#heard;
    if (heard > 0) this.#channel.receiveNow(() => this.#heard > heard, limitMs);
  }

  kill(): Promise<void> {
    const { pid, exitCode, signalCode } = this.#child;
    if (!this.hasEnded && pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, 'SIGKILL');
    this.hasEnded = true;
    this.#holdProcess(true);
    return this.#ended;
  }

  #receive(message: { readonly id: number } & (Answer | Callback)): void {
    this.#heard++;
    const pending = this.#pending.get(message.id);
    if (pending === undefined) return;
    if ('callback' in message) return void this.#serve(message, pending.request.callbacks ?? {});
    this.#pending.delete(message.id);
    this.#holdProcess(!this.isIdle || this.hasEnded);
    pending.settle(message);
  }

  async #serve({ callback, number, arguments: given }: Callback, callbacks: Callbacks): Promise<void> {
    try {
      // It may have come in the middle of a render, which must end before another starts.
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

  #lastWords(): string {
    return this.#stderr.trim().split('\n').at(-1) ?? '';
  }

  #bury(message: string, scratch: string): void {
    this.hasEnded = true;
    for (const stream of this.#child.stdio) stream?.destroy();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    for (const { settle } of this.#pending.values()) settle({ error: { kind: 'failed', message } });
    this.#pending.clear();
  }
}
