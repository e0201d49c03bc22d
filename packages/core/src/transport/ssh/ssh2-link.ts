import type { Duplex } from 'node:stream';
import type { Client, ClientChannel, ExecOptions } from 'ssh2';
import type { TsibleError, UnreachableError } from '../../errors/index.js';
import { quoteShellWord } from '../../text/index.js';
import { abortable } from '../abortable.js';
import { type Channel, ChannelRefusedError } from '../transport.js';
import { connectionLost, dialFailed, forwardingProhibited } from './errors.js';
import type { Link } from './link.js';
import { type Route, socketOver } from './route.js';

/** The reason code with which a server refuses a channel by policy. */
const PROHIBITED = 1;

/** After a drop ssh2 may never call back, so every call is raced against the loss. */
export class Ssh2Link implements Link {
  readonly #lost = new AbortController();

  constructor(
    private readonly client: Client,
    private readonly route: Route,
    private execOptions: ExecOptions & { readonly agentForward: boolean },
  ) {
    client.on('error', (error) => this.#lose(error.message));
    client.on('end', () => this.#lose('closed by the host')).on('close', () => this.#lose('closed by the host'));
  }

  get alive(): boolean {
    return !this.#lost.signal.aborted;
  }

  /** The login shell may be fish or csh, so the command is kept this simple. */
  async open(program: string): Promise<Channel> {
    const opening = new Promise<Channel>((resolve, reject) => {
      this.client.exec(`exec ${quoteShellWord(program)}`, this.execOptions, (error, stream) => {
        if (!error) resolve(this.#channel(stream));
        else if (/agent forwarding/.test(error.message)) resolve(this.#openWithoutAgent(program));
        else reject(new ChannelRefusedError('ssh-channel', `The host refused a session: ${error.message}`));
      });
    });
    return abortable(opening, this.#lost.signal);
  }

  async dial(address: string, port: number): Promise<Duplex> {
    const opening = new Promise<Duplex>((resolve, reject) => {
      this.client.forwardOut('127.0.0.1', 0, address, port, (error, stream) => {
        if (error) reject(dialFailure(error, `${address}:${port}`));
        else resolve(this.#socket(stream));
      });
    });
    return abortable(opening, this.#lost.signal);
  }

  async close(): Promise<void> {
    this.client.end();
    this.#lose('closed by the controller');
  }

  /** OpenSSH goes on without the agent where the server does not allow its forwarding. */
  #openWithoutAgent(program: string): Promise<Channel> {
    this.execOptions = { ...this.execOptions, agentForward: false };
    return this.open(program);
  }

  #channel(stream: ClientChannel): Channel {
    // A write after the end fails; `ended` already reports that.
    stream.on('error', () => {});
    const closed = new Promise<undefined>((resolve) => stream.on('close', () => setImmediate(resolve, undefined)));
    return {
      stdin: stream,
      stdout: stream,
      stderr: stream.stderr,
      ended: abortable(closed, this.#lost.signal).catch((lost: UnreachableError) => lost),
      close: () => stream.close(),
    };
  }

  /** ssh2's own stream swallows the error given to `destroy`, and shows a lost link as a clean end. */
  #socket(stream: ClientChannel): Duplex {
    const socket = socketOver(stream, stream, () => stream.resume().close());
    stream.on('error', () => {});
    stream.on('end', () => (this.alive ? socket.push(null) : socket.destroy(this.#lost.signal.reason)));
    // A reader that has finished with the socket no longer listens for errors.
    return socket.on('error', () => {});
  }

  #lose(reason: string): void {
    this.#lost.abort(connectionLost(reason));
    this.route.close();
  }
}

function dialFailure(cause: Error & { reason?: unknown }, destination: string): TsibleError {
  if (cause.reason === PROHIBITED) return forwardingProhibited(destination);
  return dialFailed(destination, cause.message.replace(/^.*open failure: /, ''));
}
