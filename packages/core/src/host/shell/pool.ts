import type { Duplex } from 'node:stream';
import pLimit, { type LimitFunction } from 'p-limit';
import { reasonOf, TsibleError } from '../../errors/index.js';
import { abortable, ChannelRefusedError } from '../../transport/index.js';
import type { ResidentCall } from '../command.js';
import type { Become } from '../connections.js';
import killTreeScript from './kill-tree.sh';
import { NamedLocks } from './locks.js';
import type { Shell } from './shell.js';
import type { ShellStarter } from './starter.js';

/** A short wait for a busy shell is quicker than another login. */
const WAIT_BEFORE_EXTRA_LOGIN_MS = 1000;
/** Each distinct `environment` has a resident program of its own, and a loop may have many. */
const MOST_IDLE_RESIDENTS = 2;

interface Slot {
  readonly key: string;
  readonly become: Become | undefined;
  readonly resident: ShellRequest['resident'];
  readonly starting: Promise<Shell>;
  shell?: Shell;
  busy: boolean;
  /** It started before the host last changed, so it ends as soon as it is idle. */
  stale: boolean;
}

export interface PoolOptions {
  warn(message: string): void;
  onShellStart(shell: Shell, become: Become | undefined): void;
  /** A pool on one more login to the same host, for when every shell of this one stays busy. */
  openExtraPool(): ShellPool;
}

export interface ShellRequest {
  readonly become: Become | undefined;
  /** Asks for a shell that a resident program replaces, or has replaced. It is lent only for the same key. */
  readonly resident?: Pick<ResidentCall, 'key' | 'outlivesChanges'> | undefined;
  readonly signal: AbortSignal;
  /** Called when the request starts to wait for a free or a new shell, and again when it has one. */
  readonly onQueue?: ((isQueued: boolean) => void) | undefined;
}

/** The shells of one connection: for each identity, as many as are in use at once. */
export class ShellPool {
  readonly locks = new NamedLocks();
  /** When a request last ended, by `performance.now()`. */
  lastUsedAt = performance.now();
  /** Least recently used first. */
  readonly #slots = new Set<Slot>();
  readonly #kills = new Set<Promise<void>>();
  readonly #exits = new Set<Promise<void>>();
  /** The shell that kills a command is one beyond the channel limit, so kills run one at a time. */
  readonly #killLimit: LimitFunction;
  #extra: ShellPool | 'refused' | undefined;
  #waiting: (() => void)[] = [];
  #limit: number;
  #users = 0;
  #tunnels = 0;
  #closeWhenIdle = false;

  constructor(
    readonly starter: ShellStarter,
    private readonly options: PoolOptions,
  ) {
    this.#limit = starter.transport.channelLimit;
    this.#killLimit = pLimit(Number.isFinite(this.#limit) ? 1 : 16);
  }

  /** Whether the pool can be closed without interrupting anything. */
  get isIdle(): boolean {
    const isStarted = [...this.#slots].every(({ shell }) => shell !== undefined);
    return this.#users === 0 && this.#tunnels === 0 && isStarted && this.locks.areFree;
  }

  async dial(address: string, port: number): Promise<Duplex> {
    this.#tunnels++;
    try {
      return (await this.starter.transport.dial(address, port)).once('close', () => this.#tunnels--);
    } catch (error) {
      this.#tunnels--;
      throw error;
    }
  }

  warm(become: Become | undefined): void {
    const key = keyOf(become);
    const hasShell = [...this.#slots].some((slot) => slot.key === key && !slot.stale);
    if (this.#slots.size < this.#limit && !hasShell) this.#add(become);
  }

  /** Lends a shell to `work`. If its request is unfinished afterwards, the shell is killed with all its processes. */
  async use<T>(request: ShellRequest, work: (shell: Shell) => Promise<T> | T): Promise<T> {
    const { signal, onQueue } = request;
    this.#users++;
    onQueue?.(true);
    try {
      const { pool, slot, shell } = await (onQueue === undefined
        ? this.#acquire(request)
        : this.#acquire(request).finally(() => onQueue(false)));
      try {
        signal.throwIfAborted();
        return await abortable(Promise.resolve(work(shell)), signal);
      } finally {
        if (shell.occupied) await pool.#kill(slot, shell);
        else pool.#release(slot);
      }
    } finally {
      this.lastUsedAt = performance.now();
      if (--this.#users === 0 && this.#closeWhenIdle) await this.close();
    }
  }

  /** No existing shell takes another request. A busy one finishes its current request first. */
  discardShells(): void {
    for (const slot of this.#slots) {
      if (slot.resident?.outlivesChanges) continue;
      slot.stale = true;
      if (!slot.busy) this.#end(slot);
    }
    if (this.#extra instanceof ShellPool) this.#extra.discardShells();
  }

  /** Ends the idle shells that match. Returns the exits to wait for, including those of shells that were already ending. */
  endIdleShells(matches: (shell: Shell | undefined, become: Become | undefined) => boolean): Promise<void>[] {
    for (const slot of this.#slots) {
      // Such a program may keep files open on any mount.
      const holdsFiles = slot.resident?.outlivesChanges === false;
      if (!slot.busy && (holdsFiles || matches(slot.shell, slot.become))) this.#end(slot);
    }
    return [...this.#exits, ...(this.#extra instanceof ShellPool ? this.#extra.endIdleShells(matches) : [])];
  }

  /** Hosts with equal settings share a pool, so one host's reset must not cut another's command short. */
  async closeWhenIdle(): Promise<void> {
    this.#closeWhenIdle = true;
    if (this.#users === 0) await this.close();
  }

  async close(): Promise<void> {
    await Promise.all(this.#kills);
    await Promise.all([this.starter.close(), this.#extra instanceof ShellPool && this.#extra.close()]);
  }

  async #acquire(request: ShellRequest): Promise<{ pool: ShellPool; slot: Slot; shell: Shell }> {
    const { signal } = request;
    for (;;) {
      signal.throwIfAborted();
      const slot = this.#claim(request);
      if (slot !== undefined) {
        const shell = await this.#shellOf(slot, signal);
        if (shell !== undefined) return { pool: this, slot, shell };
      } else if (this.#extra instanceof ShellPool) {
        const extra = this.#extra;
        try {
          return await extra.#acquire(request);
        } catch (error) {
          // The host may allow only one login, so the request goes back to waiting here.
          if (signal.aborted || extra.#slots.size > 0) throw error;
          this.#extra = 'refused';
          await extra.close();
        }
      } else await this.#waitForRoom(signal);
    }
  }

  #claim({ become, resident }: ShellRequest): Slot | undefined {
    const key = keyOf(become, resident);
    for (const slot of this.#slots) if (!slot.busy && slot.shell?.channel.open === false) this.#slots.delete(slot);
    const idle = [...this.#slots].findLast((slot) => !slot.busy && slot.key === key);
    if (idle === undefined && resident !== undefined) {
      const others = [...this.#slots].filter((slot) => !slot.busy && slot.resident !== undefined);
      for (const slot of others.slice(0, -MOST_IDLE_RESIDENTS)) this.#end(slot);
    }
    const slot = idle ?? (this.#slots.size < this.#limit ? this.#add(become, resident) : undefined);
    if (slot !== undefined) slot.busy = true;
    return slot;
  }

  /** Returns undefined if the server allows fewer channels than the pool assumed. */
  async #shellOf(slot: Slot, signal: AbortSignal): Promise<Shell | undefined> {
    try {
      return slot.shell ?? (await abortable(slot.starting, signal));
    } catch (error) {
      if (signal.aborted) this.#release(slot);
      else this.#remove(slot);
      if (!(error instanceof ChannelRefusedError) || this.#slots.size === 0) throw error;
      this.#limit = Math.max(1, this.#slots.size - 1);
      return undefined;
    }
  }

  async #waitForRoom(signal: AbortSignal): Promise<void> {
    const idle = [...this.#slots].find((slot) => !slot.busy);
    if (idle !== undefined) this.#end(idle);
    const timer = setTimeout(() => {
      this.#extra ??= this.options.openExtraPool();
      this.#wakeWaiting();
    }, WAIT_BEFORE_EXTRA_LOGIN_MS);
    try {
      await abortable(new Promise<void>((resolve) => this.#waiting.push(resolve)), signal);
    } finally {
      clearTimeout(timer);
    }
  }

  #add(become: Become | undefined, resident?: Slot['resident']): Slot {
    const starting = this.starter.start(become);
    const slot: Slot = { key: keyOf(become, resident), become, resident, starting, busy: false, stale: false };
    slot.starting.then(
      (shell) => {
        slot.shell = shell;
        this.options.onShellStart(shell, become);
      },
      // An early failure is dropped, because tasks before the first use may still boot the host or install sudo.
      (error: unknown) => slot.busy || isFinal(error) || this.#remove(slot),
    );
    this.#slots.add(slot);
    return slot;
  }

  /** The slot stays taken until the shell has exited, since the server counts its channel until then. */
  #end(slot: Slot): void {
    slot.busy = slot.stale = true;
    const exit = slot.starting
      .then(
        (shell) => shell.channel.finish(),
        () => {},
      )
      .then(() => {
        this.#exits.delete(exit);
        this.#remove(slot);
      });
    this.#exits.add(exit);
  }

  async #kill(slot: Slot, shell: Shell): Promise<void> {
    const killing = this.#killLimit(async () => {
      await this.#runKiller(slot.become, shell.pid);
      await shell.channel.finish();
      this.#remove(slot);
    });
    this.#kills.add(killing);
    await killing;
    this.#kills.delete(killing);
  }

  /**
   * Closing the channel would leave the command running, so a new shell of the same user kills it, and then joins the
   * pool.
   */
  async #runKiller(become: Become | undefined, pid: number): Promise<void> {
    const killer = Object.assign(this.#add(become), { busy: true });
    try {
      await (await killer.starting).exchange([{ script: killTreeScript.text, words: [String(pid)] }]);
      this.#release(killer);
    } catch (error) {
      this.#remove(killer);
      this.options.warn(
        `A command may still be running on the host, which gave no shell to kill it with: ${reasonOf(error)}`,
      );
    }
  }

  #release(slot: Slot): void {
    if (slot.stale) {
      this.#end(slot);
      return;
    }
    slot.busy = false;
    this.#remove(slot);
    this.#slots.add(slot);
  }

  #remove(slot: Slot): void {
    this.#slots.delete(slot);
    this.#wakeWaiting();
  }

  #wakeWaiting(): void {
    const waiting = this.#waiting;
    this.#waiting = [];
    for (const wake of waiting) wake();
  }
}

/** Trying again would repeat a prompt to the operator, or count towards locking the account. */
function isFinal(error: unknown): boolean {
  return error instanceof TsibleError && ['host-key-declined', 'become-password-wrong'].includes(error.code);
}

function keyOf(become: Become | undefined, resident?: Slot['resident']): string {
  const user = become && [become.method, become.user, become.password, become.executable, become.flags];
  return `${user === undefined ? '' : JSON.stringify(user)}${resident?.key ?? ''}`;
}
