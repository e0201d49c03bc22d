import { pastLimit, TsibleError } from '../../errors/index.js';
import type { Identity } from '../host.js';
import type { Greeting } from './greeting.js';
import { newMarker } from './marked-stream.js';
import { PRELUDE } from './prelude.js';
import { PROBE } from './relays.js';
import { type OutputListener, type Reply, ReplyReader } from './reply.js';
import { type Job, type Payload, RequestWriter, usesRelays } from './request.js';
import type { Wire } from './wire.js';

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
  readonly #requests = new RequestWriter();
  #prelude = PRELUDE;
  #probe: NodeJS.Timeout | undefined;

  constructor(
    readonly wire: Wire,
    { pid, machineId, identity }: Greeting,
  ) {
    this.pid = pid;
    this.machineId = machineId;
    this.identity = identity;
  }

  /** Whether a request is under way, or was left unfinished. */
  get occupied(): boolean {
    return this.wire.listener !== undefined;
  }

  /** A request is written once. If no reply comes, nobody knows whether it ran, and it is not sent again. */
  exchange(jobs: readonly Job[], { onRoundTrip, onOutput }: ExchangeOptions = {}): Promise<Reply> {
    const { wire } = this;
    const marker = newMarker();
    const { text, payloads } = this.#requests.write(jobs, marker);
    return new Promise((resolve, reject) => {
      const send = (data: string | Payload): void => {
        onRoundTrip?.();
        if (typeof data === 'string' || data instanceof Uint8Array) wire.write(data);
        else
          wire.pour(data).catch((error: unknown) => {
            reject(error);
            wire.close();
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
          if (!reply.blocked) wire.listener = undefined;
          resolve(reply);
        },
      });
      const ended = (lost?: TsibleError): void => {
        clearTimeout(this.#probe);
        reader.cancel();
        reject(lost ?? new TsibleError('shell-ended', 'The shell on the host ended before the command reported back.'));
      };
      if (!wire.open) return ended();
      wire.listener = { stdout: reader.stdout, stderr: reader.stderr, ended };
      send(this.#prelude + text);
      this.#prelude = '';
      if (jobs.every(usesRelays)) this.#probeAfter(FIRST_PROBE_MS);
    });
  }

  /** The pause doubles, since probes pile up unread while a command runs. */
  #probeAfter(ms: number): void {
    this.#probe = setTimeout(() => {
      if (!this.wire.open) return;
      this.wire.write(PROBE);
      this.#probeAfter(Math.min(2 * ms, LONGEST_PROBE_MS));
    }, ms);
  }
}
