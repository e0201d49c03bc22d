import type { Duplex, Readable, Writable } from 'node:stream';
import { TsibleError } from '../errors/index.js';

/** A running program on the target. Both of its outputs must be read. */
export interface Channel {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /**
   * Resolves after the last output: with an error if the link was lost or the channel refused, or `undefined` if the
   * program ended.
   */
  readonly ended: Promise<TsibleError | undefined>;
  /** Closes the channel without killing the program. */
  close(): void;
}

/** Byte channels to one target. It connects on first use, and again after the link is lost. */
export interface Transport {
  /** How many channels to keep open at most. */
  readonly channelLimit: number;
  open(program: string): Promise<Channel>;
  dial(address: string, port: number): Promise<Duplex>;
  close(): Promise<void>;
}

/** The link is up, but the server grants no further channel on it. */
export class ChannelRefusedError extends TsibleError {}
