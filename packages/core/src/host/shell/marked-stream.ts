import { randomUUID } from 'node:crypto';

const SIGNAL_END = ';';

export interface StreamListener {
  data(bytes: Buffer): void;
  signal(words: readonly string[]): void;
}

/** Random text that no output will contain by chance. Its first character occurs only once in it. */
export function newMarker(): string {
  return `@${randomUUID().replaceAll('-', '')}`;
}

export function signalText(marker: string, name: string): string {
  return `${marker}${name}${SIGNAL_END}`;
}

/**
 * A command that prints a signal. The signal is split in two, so that an error which quotes the command is not mistaken
 * for it.
 */
export function signalCommand(marker: string, name: string): string {
  return `printf '%s%s${SIGNAL_END}' ${marker} ${name}`;
}

/** Splits a byte stream into data and the signals in it, each written as the marker, some words and a semicolon. */
export class MarkedStream {
  readonly #marker: Buffer;
  readonly #listener: StreamListener;
  /** The end of the last chunk, if it may be the start of a signal. */
  #held: Buffer | undefined;

  constructor(marker: string, listener: StreamListener) {
    this.#marker = Buffer.from(marker);
    this.#listener = listener;
  }

  push(chunk: Buffer): void {
    let rest = this.#held === undefined ? chunk : Buffer.concat([this.#held, chunk]);
    this.#held = undefined;
    while (rest.length > 0) {
      const start = this.#signalStart(rest);
      if (start > 0) this.#listener.data(rest.subarray(0, start));
      if (start === rest.length) return;
      const end = rest.indexOf(SIGNAL_END, start);
      if (end < 0) {
        this.#held = rest.subarray(start);
        return;
      }
      this.#listener.signal(rest.toString('latin1', start + this.#marker.length, end).split(' '));
      rest = rest.subarray(end + 1);
    }
  }

  /** Ends the stream. Whatever was held back as a possible signal is passed on as data. */
  flush(): void {
    if (this.#held !== undefined) this.#listener.data(this.#held);
    this.#held = undefined;
  }

  /** Where the first marker starts, whole or cut off by the end; the length if there is none. */
  #signalStart(bytes: Buffer): number {
    const whole = bytes.indexOf(this.#marker);
    if (whole >= 0) return whole;
    const last = bytes.lastIndexOf(this.#marker.subarray(0, 1));
    const cutOff = last >= 0 && bytes.subarray(last).equals(this.#marker.subarray(0, bytes.length - last));
    return cutOff ? last : bytes.length;
  }
}
