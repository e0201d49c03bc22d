import { LIMITS, type Limit } from '../../errors/index.js';
import { decodeLossless } from '../../text/index.js';
import type { CommandResult } from '../command.js';
import { MarkedStream } from './marked-stream.js';

/** As in Ansible, a daemon's output is awaited this long after the program has ended. */
const QUIET_MS = 1000;

export interface Reply {
  readonly results: CommandResult[];
  /** A daemon holds the job's pipes, so the shell will take no further request. */
  readonly blocked: boolean;
}

export type OutputListener = (stream: 'stdout' | 'stderr', bytes: Buffer) => void;

interface ReplyListener {
  readonly output: OutputListener | undefined;
  readonly limit: Limit;
  sendPayload(): void;
  begun?(): void;
  /** The reply exceeds the limit. The rest is dropped, and `done` is never called. */
  overflow(): void;
  done(reply: Reply): void;
}

interface PartialReply {
  readonly stdout: Buffer[];
  readonly stderr: Buffer[];
  rc?: number;
  refusal?: { readonly notStarted: 'program' | 'cwd'; readonly rc: number };
}

/** Gathers the reply to one request from the shell's two streams. */
export class ReplyReader {
  readonly stdout: MarkedStream;
  readonly stderr: MarkedStream;
  readonly #replies: PartialReply[];
  /** For each stream, how many jobs have ended on it. */
  readonly #ended = { stdout: 0, stderr: 0 };
  /** Whether the exit code has come on each stream, where it follows the program's own output. */
  readonly #exited = { stdout: false, stderr: false };
  #bytes = 0;
  #quiet: NodeJS.Timeout | undefined;

  constructor(
    marker: string,
    jobCount: number,
    private readonly listener: ReplyListener,
  ) {
    this.#replies = Array.from({ length: jobCount }, () => ({ stdout: [], stderr: [] }));
    this.stdout = this.#stream(marker, 'stdout');
    this.stderr = this.#stream(marker, 'stderr');
  }

  cancel(): void {
    clearTimeout(this.#quiet);
    this.#quiet = undefined;
  }

  #stream(marker: string, name: 'stdout' | 'stderr'): MarkedStream {
    return new MarkedStream(marker, {
      data: (bytes) => {
        this.#bytes += bytes.length;
        if (this.#isOverLimit) return this.#overflow();
        this.#replies[this.#ended[name]]?.[name].push(bytes);
        this.listener.output?.(name, bytes);
        this.#quiet?.refresh();
      },
      signal: (words) => this.#signal(name, words),
    });
  }

  #signal(stream: 'stdout' | 'stderr', [kind, first, second]: readonly string[]): void {
    const reply = this.#replies[this.#ended[stream]];
    if (reply === undefined || this.#isOverLimit) return;
    if (kind === 'send') this.listener.sendPayload();
    if (kind === 'begun') this.listener.begun?.();
    if (kind === 'refused') reply.refusal = { notStarted: first === 'cwd' ? 'cwd' : 'program', rc: Number(second) };
    if (kind === 'exit') {
      const code = Number(first);
      reply.rc = second === 'signal' && code > 128 ? 128 - code : code;
      this.#exited[stream] = true;
      if (this.#exited.stdout && this.#exited.stderr) this.#quiet ??= setTimeout(() => this.#onQuiet(), QUIET_MS);
    }
    if (kind !== 'end') return;
    if (stream === 'stdout') reply.rc ??= Number(first);
    this.#ended[stream]++;
    if (Math.min(this.#ended.stdout, this.#ended.stderr) === this.#replies.length) this.#finish(false);
  }

  get #isOverLimit(): boolean {
    return this.#bytes > LIMITS[this.listener.limit].most;
  }

  #overflow(): void {
    this.cancel();
    this.#replies.length = 0;
    this.listener.overflow();
  }

  /**
   * On a busy controller the timer can fire before pending input is read, so that input gets one more turn of the event
   * loop.
   */
  #onQuiet(): void {
    const bytes = this.#bytes;
    setImmediate(() => this.#quiet !== undefined && bytes === this.#bytes && this.#finishBlocked());
  }

  #finishBlocked(): void {
    this.stdout.flush();
    this.stderr.flush();
    this.#finish(true);
  }

  #finish(blocked: boolean): void {
    this.cancel();
    this.listener.done({ results: this.#replies.map(toResult), blocked });
  }
}

function toResult({ stdout, stderr, rc = -1, refusal }: PartialReply): CommandResult {
  if (refusal !== undefined) return { ...refusal, stdout: '', stderr: '', stdoutBytes: Buffer.alloc(0) };
  const stdoutBytes = Buffer.concat(stdout);
  let text: string | undefined;
  return {
    rc,
    // Decoded on demand, since the bytes may be a large file.
    get stdout() {
      text ??= decodeLossless(stdoutBytes);
      return text;
    },
    stderr: decodeLossless(Buffer.concat(stderr)),
    stdoutBytes,
  };
}
