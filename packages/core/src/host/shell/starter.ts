import { TsibleError } from '../../errors/index.js';
import type { ConnectionSettings, ConnectionsOptions, Transport } from '../../transport/index.js';
import { TerminalNeededError } from '../become/failures.js';
import { launcherFor } from '../become/launcher.js';
import type { Become } from '../connections.js';
import { handshake } from './handshake.js';
import { Shell } from './shell.js';
import { ShellChannel } from './shell-channel.js';

/** Login scripts and PAM can be slow on a busy host, so a shell gets this long beyond the connection's timeout. */
const START_GRACE_SECONDS = 20;

/** Starts shells on one transport, and can close them all, those still starting included. */
export class ShellStarter {
  readonly #channels = new Set<ShellChannel>();
  #closed = false;
  #hasStarted = false;
  /** Remembered, because sudo logs each try without a terminal as an incident. */
  #sudoNeedsTerminal = false;

  constructor(
    readonly transport: Transport,
    private readonly settings: ConnectionSettings,
    private readonly trace?: ConnectionsOptions['trace'],
  ) {}

  /**
   * An earlier task may have broken the connection. Starting a shell changes nothing, so it is retried once on a new
   * login.
   */
  async start(become: Become | undefined): Promise<Shell> {
    const wasLoggedIn = this.#hasStarted;
    const shell = await this.#startWithTerminalIfNeeded(become).catch((error: unknown) => {
      const isLost = error instanceof TsibleError && error.code === 'connection-lost';
      return wasLoggedIn && isLost ? this.#startWithTerminalIfNeeded(become) : Promise.reject(error);
    });
    this.#hasStarted = true;
    return shell;
  }

  async #startWithTerminalIfNeeded(become: Become | undefined): Promise<Shell> {
    try {
      return await this.#start(become, become?.method === 'sudo' && this.#sudoNeedsTerminal);
    } catch (error) {
      if (!(error instanceof TerminalNeededError)) throw error;
      this.#sudoNeedsTerminal ||= become?.method === 'sudo';
      return this.#start(become, true);
    }
  }

  async #start(become: Become | undefined, onTerminal: boolean): Promise<Shell> {
    const { settings } = this;
    const program = settings.shellExecutable ?? '/bin/sh';
    const launcher = launcherFor(become, program, onTerminal);
    const seconds = START_GRACE_SECONDS + (settings.kind === 'ssh' ? settings.timeoutSeconds : 0);
    this.#refuseIfClosed();
    const channel = await this.transport.open(program);
    this.trace?.(
      settings.kind === 'ssh' ? settings.address : settings.kind,
      `SHELL: starting ${program}${describeBecome(become, onTerminal)}`,
    );
    const shellChannel = new ShellChannel(channel);
    this.#channels.add(shellChannel);
    void channel.ended.then(() => this.#channels.delete(shellChannel));
    try {
      this.#refuseIfClosed();
      return new Shell(shellChannel, await handshake(shellChannel, launcher, seconds * 1000));
    } catch (error) {
      shellChannel.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const shellChannel of this.#channels) shellChannel.close();
    await this.transport.close();
  }

  #refuseIfClosed(): void {
    if (this.#closed) throw new TsibleError('connection-closed', 'The connection was closed.');
  }
}

function describeBecome(become: Become | undefined, onTerminal: boolean): string {
  if (become === undefined) return '';
  const { user, method, executable = method, flags = [], password } = become;
  const terminal = onTerminal ? ', on a terminal' : '';
  return ` as ${user} through ${[executable, ...flags].join(' ')}, with ${password ? 'a' : 'no'} password${terminal}`;
}
