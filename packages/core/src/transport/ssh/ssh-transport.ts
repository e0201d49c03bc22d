import type { Duplex } from 'node:stream';
import { TsibleError } from '../../errors/index.js';
import type { Channel, Transport } from '../transport.js';
import type { Link } from './link.js';

/** sshd allows 10 by default. The rest are for the shells that kill a command. */
export const CHANNEL_LIMIT = 8;

/** Keeps one link to a host. It connects on demand, and reconnects after the link is lost. */
export class SshTransport<L extends Link> implements Transport {
  readonly channelLimit = CHANNEL_LIMIT;
  readonly #closed = new AbortController();
  #connecting: Promise<L> | undefined;
  #link: L | undefined;

  constructor(private readonly connect: (signal: AbortSignal) => Promise<L>) {}

  async open(program: string): Promise<Channel> {
    return (await this.link()).open(program);
  }

  async dial(address: string, port: number): Promise<Duplex> {
    return (await this.link()).dial(address, port);
  }

  async close(): Promise<void> {
    this.#closed.abort(new TsibleError('connection-closed', 'The connection was closed.'));
    await this.#link?.close();
  }

  async link(): Promise<L> {
    this.#closed.signal.throwIfAborted();
    if (this.#link?.alive) return this.#link;
    this.#connecting ??= this.#reconnect().finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  async #reconnect(): Promise<L> {
    this.#link = await this.connect(this.#closed.signal);
    if (this.#closed.signal.aborted) await this.#link.close();
    return this.#link;
  }
}
