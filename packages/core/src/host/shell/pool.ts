import type { Duplex } from 'node:stream';
import pLimit, { type LimitFunction } from 'p-limit';
import { reasonOf, TsibleError } from '../../errors/index.js';
import { abortable, ChannelRefusedError } from '../../transport/index.js';
import type { Become } from '../connections.js';
import { KILL_TREE } from './kill-tree.js';
import type { Shell } from './shell.js';
import type { ShellStarter } from './starter.js';
import { Turns } from './turns.js';

interface Slot {
  readonly key: string;
  readonly become: Become | undefined;
  readonly starting: Promise<Shell>;
  shell?: Shell;
  busy: boolean;
  /** It started before the account files last changed. */
  stale: boolean;
}

/** The shells of one connection: for each identity, as many as are in use at once. */
export class ShellPool {
  readonly turns = new Turns();
  /** Least recently used first. */
  readonly #slots = new Set<Slot>();
  readonly #kills = new Set<Promise<void>>();
  /** A killer's shell is one beyond the limit, so they take turns. */
  readonly #killTurn: LimitFunction;
  #waiting: (() => void)[] = [];
  #limit: number;
  #users = 0;
  #tunnels = 0;
  #closeWhenIdle = false;

  constructor(
    readonly starter: ShellStarter,
    private readonly warn: (message: string) => void,
  ) {
    this.#limit = starter.transport.channelLimit;
    this.#killTurn = pLimit(Number.isFinite(this.#limit) ? 1 : 16);
  }

  /** Only a shell under become would be any different if it started afresh. */
  get hasBecomeShells(): boolean {
    return [...this.#slots].some(({ become }) => become !== undefined);
  }

  /** Whether to close it would cut nothing short. */
  get isIdle(): boolean {
    const isStarted = [...this.#slots].every(({ shell }) => shell !== undefined);
    return this.#users === 0 && this.#tunnels === 0 && isStarted && this.turns.areOver;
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
    if (this.#slots.size < this.#limit && ![...this.#slots].some((slot) => slot.key === key)) this.#add(become);
  }

  /** Lends a shell. One that comes back with its request unfinished is killed, with all that it runs. */
  async use<T>(become: Become | undefined, signal: AbortSignal, work: (shell: Shell) => Promise<T> | T): Promise<T> {
    this.#users++;
    try {
      const { slot, shell } = await this.#acquire(become, signal);
      try {
        signal.throwIfAborted();
        return await abortable(Promise.resolve(work(shell)), signal);
      } finally {
        if (shell.occupied) await this.#kill(slot, shell);
        else this.#release(slot);
      }
    } finally {
      if (--this.#users === 0 && this.#closeWhenIdle) await this.close();
    }
  }

  markStale(): void {
    for (const slot of this.#slots) slot.stale = true;
  }

  /** Called between tasks, so that a task which edits sudoers still finishes under the old rules. */
  retireStale(): Promise<void> {
    return this.#retire((slot) => slot.stale);
  }

  retireUser(user: string): Promise<void> {
    return this.#retire(({ become, shell }) => become !== undefined && (shell?.identity.user ?? become.user) === user);
  }

  /** Hosts with equal settings share a pool, so one host's reset must not cut another's command short. */
  async closeWhenIdle(): Promise<void> {
    this.#closeWhenIdle = true;
    if (this.#users === 0) await this.close();
  }

  async close(): Promise<void> {
    await Promise.all(this.#kills);
    await this.starter.close();
  }

  async #acquire(become: Become | undefined, signal: AbortSignal): Promise<{ slot: Slot; shell: Shell }> {
    for (;;) {
      signal.throwIfAborted();
      const slot = this.#claim(become);
      const shell = slot === undefined ? await this.#makeRoom(signal) : await this.#shellOf(slot, signal);
      if (slot !== undefined && shell !== undefined) return { slot, shell };
    }
  }

  #claim(become: Become | undefined): Slot | undefined {
    const key = keyOf(become);
    for (const slot of this.#slots) if (!slot.busy && slot.shell?.wire.open === false) this.#slots.delete(slot);
    const idle = [...this.#slots].findLast((slot) => !slot.busy && slot.key === key);
    const slot = idle ?? (this.#slots.size < this.#limit ? this.#add(become) : undefined);
    if (slot !== undefined) slot.busy = true;
    return slot;
  }

  /** Nothing, if the server allows fewer channels than the pool thought. */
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

  async #makeRoom(signal: AbortSignal): Promise<undefined> {
    const idle = [...this.#slots].find((slot) => !slot.busy);
    if (idle !== undefined) await this.#retire((slot) => slot === idle);
    else await abortable(new Promise<void>((resolve) => this.#waiting.push(resolve)), signal);
  }

  #add(become: Become | undefined): Slot {
    const slot: Slot = { key: keyOf(become), become, starting: this.starter.start(become), busy: false, stale: false };
    slot.starting.then(
      (shell) => Object.assign(slot, { shell }),
      // The tasks before the first use may yet boot the host or install sudo, so a failure ahead of need is dropped.
      (error: unknown) => slot.busy || isFinal(error) || this.#remove(slot),
    );
    this.#slots.add(slot);
    return slot;
  }

  async #retire(matches: (slot: Slot) => boolean): Promise<void> {
    const leaving = [...this.#slots].filter((slot) => !slot.busy && matches(slot));
    const finish = async (slot: Slot): Promise<void> => {
      slot.busy = true;
      const shell = await slot.starting.catch(() => undefined);
      await shell?.wire.finish();
      this.#remove(slot);
    };
    await Promise.all(leaving.map(finish));
  }

  async #kill(slot: Slot, victim: Shell): Promise<void> {
    const killing = this.#killTurn(async () => {
      await this.#runKiller(slot.become, victim.pid);
      await victim.wire.finish();
      this.#remove(slot);
    });
    this.#kills.add(killing);
    await killing;
    this.#kills.delete(killing);
  }

  /** Closing the channel would leave the command running, so a new shell of the same user kills it and takes over. */
  async #runKiller(become: Become | undefined, pid: number): Promise<void> {
    const killer = Object.assign(this.#add(become), { busy: true });
    try {
      await (await killer.starting).exchange([{ script: KILL_TREE, words: [String(pid)] }]);
      this.#release(killer);
    } catch (error) {
      this.#remove(killer);
      this.warn(`A command may still be running on the host, which gave no shell to kill it with: ${reasonOf(error)}`);
    }
  }

  #release(slot: Slot): void {
    slot.busy = false;
    this.#remove(slot);
    this.#slots.add(slot);
  }

  #remove(slot: Slot): void {
    this.#slots.delete(slot);
    const waiting = this.#waiting;
    this.#waiting = [];
    for (const wake of waiting) wake();
  }
}

/** Trying again would put the same question to the operator, or count against the account. */
function isFinal(error: unknown): boolean {
  return error instanceof TsibleError && ['host-key-declined', 'become-password-wrong'].includes(error.code);
}

function keyOf(become: Become | undefined): string {
  if (become === undefined) return '';
  return JSON.stringify([become.method, become.user, become.password, become.executable, become.flags]);
}
