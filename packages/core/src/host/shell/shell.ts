import { pastLimit, TsibleError } from '../../errors/index.js';
import type { Identity } from '../host.js';
import { dialectPrelude } from './dialect.js';
import type { Greeting } from './greeting.js';
import { newMarker } from './marked-stream.js';
import preludeScript from './prelude.sh';
import { type OutputListener, type Reply, ReplyReader } from './reply.js';
import { type Job, type Payload, RequestWriter, usesRelays } from './request.js';
import type { ShellChannel } from './shell-channel.js';

const OVERFLOW_HINT = 'The command was killed. Have it write to a file, and get that with fetch.';
const FIRST_PROBE_MS = 1000;
const LONGEST_PROBE_MS = 600_000;

export interface ExchangeOptions {
  /** Called each time that the controller sends something and has to wait. */
  onRoundTrip?(): void;
  readonly onOutput?: OutputListener | undefined;
}

/** A long-lived shell on the target, which takes one request at a time. */
export class Shell {
  readonly pid: number;
  readonly machineId: string | undefined;
  readonly identity: Identity;
  readonly inheritance: string;
  readonly #requests = new RequestWriter();
  #prelude: string;
  #probe: NodeJS.Timeout | undefined;

  constructor(
    readonly channel: ShellChannel,
    { pid, machineId, identity, inheritance, dialect }: Greeting,
  ) {
    this.#prelude = preludeScript.text + dialectPrelude(dialect);
    this.pid = pid;
    this.machineId = machineId;
    this.identity = identity;
    this.inheritance = inheritance;
  }

  /** Whether a request is under way, or was left unfinished. */
  get occupied(): boolean {
    return this.channel.listener !== undefined;
  }

  /** Sends a request once. If no reply comes, it is unknown whether it ran, so it is never sent again. */
  exchange(jobs: readonly Job[], { onRoundTrip, onOutput }: ExchangeOptions = {}): Promise<Reply> {
    const { channel } = this;
    const marker = newMarker();
    const { text, payloads } = this.#requests.write(jobs, marker);
    return new Promise((resolve, reject) => {
      const send = (data: string | Payload): void => {
        onRoundTrip?.();
        if (typeof data === 'string' || data instanceof Uint8Array) channel.write(data);
        else
          channel.writeStream(data).catch((error: unknown) => {
            reject(error);
            channel.close();
          });
      };
      const limit = jobs.some(({ ownPipes }) => ownPipes) ? 'command output' : 'reply size';
      let sent = 0;
      const reader = new ReplyReader(marker, jobs.length, {
        output: onOutput,
        limit,
        // The request is left unfinished, so the pool kills the command.
        overflow: () => reject(pastLimit(limit, 'What the host sent', { hint: OVERFLOW_HINT })),
        sendPayload: () => send(payloads[sent++] ?? ''),
        done: (reply) => {
          clearTimeout(this.#probe);
          if (!reply.blocked) channel.listener = undefined;
          resolve(reply);
        },
      });
      const ended = (lost?: TsibleError): void => {
        clearTimeout(this.#probe);
        reader.cancel();
        reject(lost ?? new TsibleError('shell-ended', 'The shell on the host ended before the command reported back.'));
      };
      if (!channel.open) return ended();
      channel.listener = { stdout: reader.stdout, stderr: reader.stderr, ended };
      send(this.#prelude + text);
      this.#prelude = '';
      if (jobs.every(usesRelays)) this.#probeAfter(FIRST_PROBE_MS);
    });
  }

  /** The interval doubles, because probes queue up unread while a command runs. */
  #probeAfter(ms: number): void {
    this.#probe = setTimeout(() => {
      if (!this.channel.open) return;
      this.channel.write('_t_probe\n');
      this.#probeAfter(Math.min(2 * ms, LONGEST_PROBE_MS));
    }, ms);
  }
}
