import type { Duplex } from 'node:stream';
import { TsibleError } from '../../errors/index.js';
import type { Channel, Transport } from '../transport.js';
import type { Link } from './link.js';

/** Keeps one link to a host, made when it is needed and made again when it was lost. */
export class SshTransport implements Transport {
  /** sshd allows 10 by default. The rest are for the shells that kill a command. */
  readonly channelLimit = 8;
  readonly #closed = new AbortController();
  #connecting: Promise<Link> | undefined;
  #link: Link | undefined;

  constructor(private readonly connect: (signal: AbortSignal) => Promise<Link>) {}

  async open(program: string): Promise<Channel> {
    return (await this.#current()).open(program);
  }

  async dial(address: string, port: number): Promise<Duplex> {
    return (await this.#current()).dial(address, port);
  }

  async close(): Promise<void> {
    this.#link?.close();
    this.#closed.abort(new TsibleError('connection-closed', 'The connection was closed.'));
  }

  async #current(): Promise<Link> {
    this.#closed.signal.throwIfAborted();
    if (this.#link?.alive) return this.#link;
    this.#connecting ??= this.#reconnect().finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  async #reconnect(): Promise<Link> {
    this.#link = await this.connect(this.#closed.signal);
    if (this.#closed.signal.aborted) this.#link.close();
    return this.#link;
  }
}
