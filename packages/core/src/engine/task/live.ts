import { StringDecoder } from 'node:string_decoder';
import { maskText } from '../../events/index.js';
import type { Watcher } from '../../host/index.js';
import type { Progress } from '../../module/index.js';
import { quoteShellWord } from '../../text/index.js';
import type { Item } from './job.js';

type StreamName = 'stdout' | 'stderr';

/** How long an incomplete line is buffered, and the shortest time between two `transfer` events. */
const INTERVAL_MS = 100;
const LONGEST_HELD_LINE = 64 * 1024;

/** Emits the output, transfer and retry events of one module call. Under `no_log`, they carry no text from the host. */
export class LiveReport implements Watcher {
  readonly #streams = new Map<StreamName, { readonly decoder: StringDecoder; held: string }>();
  #flush: NodeJS.Timeout | undefined;
  #lastTransfer = performance.now();
  #hasEmittedTransfer = false;

  constructor(
    private readonly item: Item,
    private readonly secrets: readonly string[],
  ) {}

  readonly output = (name: StreamName, bytes: Buffer): void => {
    if (this.item.noLog) return;
    const stream = this.#streams.get(name) ?? { decoder: new StringDecoder(), held: '' };
    this.#streams.set(name, stream);
    const text = stream.held + stream.decoder.write(bytes);
    const end = text.length > LONGEST_HELD_LINE ? this.#settledLength(text) : text.lastIndexOf('\n') + 1;
    stream.held = text.slice(end);
    this.#emitText(name, text.slice(0, end));
    if (stream.held !== '')
      this.#flush ??= setTimeout(() => this.#emitHeld((held) => this.#settledLength(held)), INTERVAL_MS);
  };

  outputEnd(): void {
    for (const stream of this.#streams.values()) stream.held += stream.decoder.end();
    this.#emitHeld(({ length }) => length);
  }

  upload(bytes: number, totalBytes: number): void {
    this.#transfer('upload', bytes, totalBytes);
  }

  command(words: readonly string[], script?: string): void {
    const { runtime, host } = this.item.job;
    const { settings, options } = runtime.project;
    if (settings.verbosity < 3) return;
    // Masking comes first, since a secret that is quoted or cut would no longer be recognised.
    const masked = words.map((word) => options.secrets.mask(maskText(word, this.secrets)));
    // A script's other arguments are shell text or markers.
    const shown = script === undefined ? masked : masked.filter((word) => !/^@\w{32}$|[\n'"]/.test(word));
    const line = `${script === undefined ? '' : `(script ${script}) `}${shown.map(quoteShellWord).join(' ')}`;
    runtime.emit({ type: 'trace', host: host.name, text: `EXEC ${this.item.noLog ? '(hidden by no_log)' : line}` });
  }

  readonly progress = (progress: Progress): void => {
    if (progress.kind === 'download') this.#transfer('download', progress.bytes, progress.totalBytes);
    else this.#retry(progress);
  };

  #retry({ attempt, delayMs, reason: given }: Extract<Progress, { kind: 'retry' }>): void {
    const { job, noLog } = this.item;
    const reason = noLog ? 'hidden by no_log' : maskText(given, this.secrets);
    job.runtime.emit({ type: 'module-retry', task: job.info, host: job.host.name, attempt, reason, delayMs });
  }

  /**
   * The length of the text that is safe to emit. A tail that may be the start of a secret is held back, since it could
   * not be masked.
   */
  #settledLength(text: string): number {
    return this.item.job.runtime.project.options.secrets.settledLength(text);
  }

  #emitHeld(lengthOf: (held: string) => number): void {
    clearTimeout(this.#flush);
    this.#flush = undefined;
    for (const [name, stream] of this.#streams) {
      const length = lengthOf(stream.held);
      this.#emitText(name, stream.held.slice(0, length));
      stream.held = stream.held.slice(length);
    }
  }

  #emitText(stream: StreamName, text: string): void {
    const { runtime, info, host } = this.item.job;
    if (text !== '')
      runtime.emit({ type: 'output', task: info, host: host.name, stream, text: maskText(text, this.secrets) });
  }

  /** Emits nothing for a transfer that finishes within the first interval. */
  #transfer(direction: 'upload' | 'download', bytes: number, totalBytes: number | undefined): void {
    const now = performance.now();
    if (now - this.#lastTransfer < INTERVAL_MS && !(bytes === totalBytes && this.#hasEmittedTransfer)) return;
    [this.#lastTransfer, this.#hasEmittedTransfer] = [now, true];
    const { runtime, info, host } = this.item.job;
    runtime.emit({ type: 'transfer', task: info, host: host.name, direction, bytes, totalBytes });
  }
}
