import { readSync } from 'node:fs';
import type { Socket } from 'node:net';

const NEWLINE = 10;
const POLL_MS = 0.05;

/** JSON lines over a worker's private socket. */
export class Channel<Message> {
  #unfinished: Buffer[] = [];
  readonly #scratch = Buffer.alloc(65_536);
  readonly #sleeper = new Int32Array(new SharedArrayBuffer(4));

  #socket: Socket | undefined;
  /** What was sent before the socket was connected. */
  #unsent = '';
  #keepsNodeRunning = false;

  constructor(
    socket: Promise<Socket>,
    private readonly receive: (message: Message) => void,
  ) {
    void socket.then((connected) => {
      // A worker that has gone is noticed by its exit.
      this.#socket = connected.on('data', (bytes: Buffer) => this.#take(bytes)).on('error', () => {});
      this.keepNodeRunning(this.#keepsNodeRunning);
      connected.write(this.#unsent);
    });
  }

  send(message: object): void {
    const line = `${JSON.stringify(message)}\n`;
    if (this.#socket === undefined) this.#unsent += line;
    else this.#socket.write(line);
  }

  keepNodeRunning(isKept: boolean): void {
    this.#keepsNodeRunning = isKept;
    if (isKept) this.#socket?.ref();
    else this.#socket?.unref();
  }

  /** Receives without returning to the event loop, until `isDone` or for at most `limitMs`. */
  receiveNow(isDone: () => boolean, limitMs: number): void {
    const socket = this.#socket;
    if (socket === undefined) return;
    // Node has no public way to a socket's descriptor.
    const descriptor = (socket as { _handle?: { fd?: number } | null })._handle?.fd;
    const giveUpAt = performance.now() + limitMs;
    // Data that the stream has buffered, in either direction, moves only when the event loop runs.
    if (descriptor === undefined || socket.readableLength + socket.writableLength > 0) return;
    while (!isDone() && performance.now() < giveUpAt) {
      const length = this.#read(descriptor);
      if (length === 0) Atomics.wait(this.#sleeper, 0, 0, POLL_MS);
      else this.#take(Buffer.from(this.#scratch.subarray(0, length)));
    }
  }

  #read(descriptor: number): number {
    try {
      return readSync(descriptor, this.#scratch);
    } catch {
      // EAGAIN: nothing has come yet.
      return 0;
    }
  }

  #take(bytes: Buffer): void {
    let rest = bytes;
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      const line = Buffer.concat([...this.#unfinished, rest.subarray(0, end)]);
      [this.#unfinished, rest] = [[], rest.subarray(end + 1)];
      this.receive(JSON.parse(line.toString()) as Message);
    }
    if (rest.length > 0) this.#unfinished.push(rest);
  }
}
