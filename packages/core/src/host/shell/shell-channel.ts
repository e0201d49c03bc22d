import { reasonOf, TsibleError } from '../../errors/index.js';
import { encodeLossless } from '../../text/index.js';
import type { Channel } from '../../transport/index.js';
import type { Stream } from '../command.js';
import type { MarkedStream } from './marked-stream.js';

export interface ChannelListener {
  readonly stdout: MarkedStream;
  readonly stderr: MarkedStream;
  /** The shell has ended. `lost` is the connection's error, if that was the cause. */
  ended(lost: TsibleError | undefined): void;
}

/** A shell's channel. Its output is always read, and passed to the current listener. */
export class ShellChannel {
  listener: ChannelListener | undefined;
  #open = true;
  #resume: (() => void) | undefined;

  constructor(private readonly channel: Channel) {
    channel.stdout.on('data', (chunk: Buffer) => this.listener?.stdout.push(chunk));
    channel.stderr.on('data', (chunk: Buffer) => this.listener?.stderr.push(chunk));
    void channel.ended.then((lost) => this.#end(lost));
  }

  get open(): boolean {
    return this.#open;
  }

  write(data: string | Uint8Array): void {
    this.channel.stdin.write(typeof data === 'string' ? encodeLossless(data) : data);
  }

  /**
   * Writes a stream as fast as the channel takes it. Bytes beyond its declared length are never sent, because the shell
   * would run them.
   */
  async writeStream(stream: Stream): Promise<void> {
    let left = stream.length;
    // The last chunk is held until the stream ends, so that a file which has grown is not accepted as complete.
    let last: Uint8Array | undefined;
    try {
      for await (const chunk of stream.open()) {
        left -= chunk.length;
        if (left < 0 || !this.#open) break;
        if (left === 0) last ??= chunk;
        else await this.#writeAndWait(chunk);
      }
    } catch (cause) {
      throw new TsibleError('input-unreadable', `Could not read what was being sent: ${reasonOf(cause)}.`, { cause });
    }
    if (!this.#open) return;
    if (last === undefined || left !== 0)
      throw new TsibleError('input-changed', 'A file changed its size while it was being sent.');
    this.write(last);
  }

  #writeAndWait(chunk: Uint8Array): Promise<void> {
    return new Promise((resolve) => {
      this.#resume = resolve;
      this.channel.stdin.write(chunk, () => resolve());
    });
  }

  /** Ends the input, which ends an idle shell, and waits for that. */
  async finish(): Promise<void> {
    this.#open = false;
    this.channel.stdin.end();
    const giveUp = new Promise((resolve) => AbortSignal.timeout(1000).addEventListener('abort', resolve));
    await Promise.race([this.channel.ended, giveUp]);
    this.close();
  }

  close(): void {
    this.channel.close();
    this.#end(undefined);
  }

  #end(lost: TsibleError | undefined): void {
    this.#open = false;
    this.#resume?.();
    this.listener?.ended(lost);
    this.listener = undefined;
  }
}
