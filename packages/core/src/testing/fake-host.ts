import type { Duplex } from 'node:stream';
import {
  BaseHost,
  type Command,
  type CommandResult,
  type Identity,
  type RunOptions,
  type ShellScript,
} from '../host/index.js';

export type FakeReply = Partial<Omit<CommandResult, 'stdoutBytes'>>;

/**
 * Replies, keyed by the command's words joined with spaces. A script's key is its file name and its arguments. A list
 * answers successive calls, and its last entry repeats.
 */
export type FakeReplies = Readonly<Record<string, FakeReply | readonly FakeReply[]>>;

const ROOT: Identity = {
  uid: 0,
  gid: 0,
  user: 'root',
  system: 'Linux',
  umask: 0o022,
  cwd: '/root',
  env: { HOME: '/root' },
};

/** A host that answers from a table, and fails on any command that is not in it. */
export function fakeHost(replies: FakeReplies = {}, identity: Partial<Identity> = {}): FakeHost {
  return new FakeHost(replies, { ...ROOT, ...identity });
}

export class FakeHost extends BaseHost {
  roundTrips = 0;
  /** What ran, in order, each as its key in the table. */
  readonly commands: string[] = [];
  /** The same, with standard input and the other options. */
  readonly calls: Command[] = [];

  constructor(
    private readonly replies: FakeReplies,
    private readonly user: Identity,
  ) {
    super();
  }

  async run(argv: readonly string[], options: RunOptions = {}): Promise<CommandResult> {
    this.roundTrips++;
    return this.#answer({ argv, ...options });
  }

  async runAll(commands: readonly Command[]): Promise<CommandResult[]> {
    if (commands.length > 0) this.roundTrips++;
    return commands.map((command) => this.#answer(command));
  }

  script(script: ShellScript, args: readonly string[] = [], options: RunOptions = {}): Promise<CommandResult> {
    return this.run([`${script.name}.sh`, ...args], options);
  }

  async identity(): Promise<Identity> {
    return this.user;
  }

  async disconnect(): Promise<void> {
    this.commands.push('disconnect');
  }

  withLock<T>(_name: string, work: () => Promise<T>): Promise<T> {
    return work();
  }

  async dial(address: string, port: number): Promise<Duplex> {
    throw new Error(`The fake host has no network, so it cannot dial ${address}:${port}.`);
  }

  #answer(command: Command): CommandResult {
    const key = command.argv.join(' ');
    const replies = [this.replies[key] ?? []].flat();
    const reply = replies[this.commands.filter((earlier) => earlier === key).length] ?? replies.at(-1);
    if (reply === undefined) throw new Error(`The fake host was not given the command: ${key}`);
    this.commands.push(key);
    this.calls.push(command);
    return { rc: 0, stdout: '', stderr: '', ...reply, stdoutBytes: Buffer.from(reply.stdout ?? '') };
  }
}
