import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import type { TsibleError } from '../../../errors/index.js';
import { quoteShellWord } from '../../../text/index.js';
import { abortable } from '../../abortable.js';
import { type ProcessChannel, startProcess } from '../../process-channel.js';
import type { ConnectionsOptions, SshSettings } from '../../settings.js';
import { type Channel, ChannelRefusedError } from '../../transport.js';
import { connectionLost, dialFailed, forwardingProhibited } from '../errors.js';
import type { Link } from '../link.js';
import { socketOver } from '../route.js';
import { tailOf } from '../tail.js';
import { controlArguments, forwardRequest, literal, sessionArguments } from './command-line.js';

/** ssh's own exit code: for a lost link, a refused session, and a program that a signal ended. */
const SSH_FAILED = 255;

interface Parts {
  readonly master: ProcessChannel;
  readonly controlPath: string;
  readonly settings: SshSettings;
  readonly options: ConnectionsOptions;
  stderrTail(): string;
}

/**
 * A connection that the system's ssh holds as a control master. Each channel is a further ssh process, a client of that
 * master.
 */
export class MasterLink implements Link {
  readonly #lost = new AbortController();

  constructor(private readonly parts: Parts) {
    void parts.master.ended.then(() => {
      const lastLine = parts.stderrTail().split('\n').at(-1) ?? '';
      this.#lose(/^(?:Timeout|client_loop|Received disconnect)/.test(lastLine) ? lastLine : 'closed by the host');
    });
  }

  get alive(): boolean {
    return !this.#lost.signal.aborted;
  }

  /** Resolves when the master has ended. */
  get closed(): Promise<unknown> {
    return this.parts.master.ended;
  }

  async open(program: string): Promise<Channel> {
    const { settings, controlPath, options } = this.parts;
    const client = await startProcess(
      settings.sshExecutable,
      sessionArguments(settings, controlPath, program),
      options,
    );
    const stderrTail = tailOf(client.stderr);
    const ended = client.exitCode.then(async (code) => {
      if (code !== SSH_FAILED) return undefined;
      if (!/^mux_client_request_session: .* refused by peer/m.test(stderrTail())) return this.#loss();
      return new ChannelRefusedError('ssh-channel', 'The host refused a session.');
    });
    return { ...client, ended, close: () => stop(client) };
  }

  async dial(address: string, port: number): Promise<Duplex> {
    const client = await this.#request(['-v', ...forwardRequest(address, port)]);
    const log = tailOf(client.stderr);
    const opened = async (): Promise<boolean> => {
      while (!log().includes('master session id')) await once(client.stderr, 'data');
      return true;
    };
    const socket = socketOver(client.stdout, client.stdin, () => stop(client)).on('error', () => {});
    // A lost link looks like a clean end.
    client.stdout.on('end', async () => {
      const lost = await this.#loss();
      if (lost === undefined) socket.push(null);
      else socket.destroy(lost);
    });
    if (await Promise.race([opened(), client.ended])) return socket;
    socket.destroy();
    throw (await this.#loss()) ?? this.#dialFailure(`${address}:${port}`);
  }

  /** A ProxyCommand that leads through this connection. */
  proxyCommand(address: string, port: number): string {
    const { settings, controlPath } = this.parts;
    const words = [settings.sshExecutable, ...controlArguments(settings, controlPath, forwardRequest(address, port))];
    return literal(words.map(quoteShellWord).join(' '));
  }

  async close(): Promise<void> {
    this.#lose('closed by the controller');
    await this.closed;
  }

  #request(request: readonly string[]): Promise<ProcessChannel> {
    const { settings, controlPath, options } = this.parts;
    return startProcess(settings.sshExecutable, controlArguments(settings, controlPath, request), options);
  }

  /** A client may exit before its master's exit is noticed, so the master is checked directly. */
  async #loss(): Promise<TsibleError | undefined> {
    const check = async (): Promise<undefined> => {
      const client = await this.#request(['-O', 'check']);
      client.stderr.resume();
      if ((await client.exitCode) === 0) return undefined;
      this.parts.master.stdin.destroy();
      await this.closed;
    };
    if (this.alive) await abortable(check(), this.#lost.signal).catch(() => {});
    return this.#lost.signal.reason;
  }

  /** The reason appears only on the master's stderr. */
  #dialFailure(destination: string): TsibleError {
    const reason = [...this.parts.stderrTail().matchAll(/: open failed: (.*)/g)].at(-1)?.[1] ?? 'open failed';
    if (reason.startsWith('administratively prohibited')) return forwardingProhibited(destination);
    return dialFailed(destination, reason.replace(/^connect failed: /, ''));
  }

  #lose(reason: string): void {
    this.#lost.abort(connectionLost(reason.replace(/\.$/, '')));
    this.parts.master.stdin.destroy();
  }
}

/** The master closes a channel when its client has gone. */
function stop(client: ProcessChannel): void {
  client.close();
  client.kill();
}
