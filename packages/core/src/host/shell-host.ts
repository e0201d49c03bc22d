import type { Duplex } from 'node:stream';
import { abortable } from '../transport/index.js';
import { BaseHost } from './base-host.js';
import type { Command, CommandResult, ResidentCall, RunOptions, ShellScript } from './command.js';
import type { Target, TaskAccess, Watcher } from './connections.js';
import type { Identity } from './host.js';
import { endIdleProcesses } from './idle-processes.js';
import { jobEnvironment } from './job-environment.js';
import type { ScriptCall } from './joint-reads.js';
import { sendAfterCleanup } from './leftovers.js';
import { keyOf, type Login, type Logins } from './logins.js';
import { withFormatFailure } from './shell/foreign-program.js';
import type { Job } from './shell/request.js';
import { callResident, isResident } from './shell/resident.js';
import type { Shell } from './shell/shell.js';
import { withProgress } from './with-progress.js';

type HostJob = Job & RunOptions;

/** A task's host, on the pooled shells of its connection. */
export class ShellHost extends BaseHost {
  #loginKey: string | undefined;
  #identity: Identity | undefined;

  constructor(
    private readonly logins: Logins,
    private readonly target: Target,
    private readonly access: TaskAccess,
  ) {
    super();
  }

  run(argv: readonly string[], options: RunOptions = {}): Promise<CommandResult> {
    this.access.watcher?.command?.(argv);
    return this.#one({ ...options, words: argv, ownPipes: options.ownPipes ?? true });
  }

  /** Only tests pass inline text. The `Host` interface takes a `.sh` file, so that shellcheck sees every script. */
  script(script: ShellScript | string, args: readonly string[] = [], options: RunOptions = {}): Promise<CommandResult> {
    if (typeof script !== 'string') this.access.watcher?.command?.(args, script.name);
    return this.#one({ ...options, script: typeof script === 'string' ? script : script.text, words: args });
  }

  scripts(calls: readonly ScriptCall[]): Promise<CommandResult[]> {
    return this.#exchange(calls.map(({ text, args, options }) => ({ ...options, script: text, words: args })));
  }

  async runAll(commands: readonly Command[]): Promise<CommandResult[]> {
    for (const { argv } of commands) this.access.watcher?.command?.(argv);
    const jobs = commands.map(({ argv, ...options }) => ({ ...options, words: argv }));
    if (jobs.length > 0 && !jobs.some(({ ownPipes }) => ownPipes)) return this.#exchange(jobs);
    // A daemon blocks the shell that started it, so each job that may leave one is sent alone.
    const results: CommandResult[] = [];
    for (const job of jobs) results.push(await this.#one(job));
    return results;
  }

  override async callResident(call: ResidentCall): Promise<CommandResult | undefined> {
    const { environment, signal, onQueue, onRoundTrip } = this.access;
    // A current shell shows what a new process would inherit. A program that has inherited anything else is not used.
    const inheritance = await this.#withShell((shell) => shell.inheritance);
    const key = JSON.stringify([call.key, environment, inheritance]);
    const login = this.#login();
    const request = { become: this.target.become, resident: { ...call, key }, signal, onQueue };
    while (!login.unfitResidents.has(key)) {
      const result = await login.pool.use(request, async (shell) => {
        const isNew = !isResident(shell);
        await Promise.all(endIdleProcesses(this.logins, { login, shell, jobs: [{ words: call.words }] }));
        signal.throwIfAborted();
        const reply = await callResident(shell, call, environment, onRoundTrip);
        if (reply === undefined && isNew) login.unfitResidents.add(key);
        return reply;
      });
      if (result !== undefined) return result;
    }
    return undefined;
  }

  async identity(): Promise<Identity> {
    const identity = this.#identity ?? (await this.#withShell((shell) => shell.identity));
    return { ...identity, env: { ...identity.env, ...this.access.environment } };
  }

  async disconnect(): Promise<void> {
    const login = this.logins.find(this.target.connection);
    if (login !== undefined) await this.logins.close(login);
  }

  withLock<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.#login().pool.locks.withLock(name, work);
  }

  async dial(address: string, port: number): Promise<Duplex> {
    const { signal } = this.access;
    this.access.onRoundTrip();
    const dialing = this.#login().pool.dial(address, port);
    dialing.then(
      (socket) => signal.aborted && socket.destroy(),
      () => {},
    );
    return abortable(dialing, signal);
  }

  async #one(job: HostJob): Promise<CommandResult> {
    const [result] = await this.#exchange([job]);
    if (result === undefined) throw new Error('A reply holds one result for each job.');
    return result;
  }

  #exchange(jobs: readonly HostJob[]): Promise<CommandResult[]> {
    return this.#withShell(async (shell, login) => {
      const { watcher, onRoundTrip, signal } = this.access;
      if (!jobs.every(({ onlyReads }) => onlyReads)) {
        await Promise.all(endIdleProcesses(this.logins, { login, shell, jobs }));
        // After an abort the shell is back in the pool, and may be another task's.
        signal.throwIfAborted();
      }
      const isLive = jobs.some(({ live }) => live);
      const isPlain = !isLive && !jobs.some(({ ownPipes }) => ownPipes);
      const prepared = jobs.map((job) => ({
        ...job,
        env: jobEnvironment(job, this.access.environment, shell.identity),
        stdin: watched(job.stdin, watcher),
      }));
      const send = async (all: readonly Job[]): Promise<CommandResult[]> => {
        const options = { onRoundTrip, onOutput: isLive ? watcher?.output : undefined };
        return (await shell.exchange(all, options).finally(() => isLive && watcher?.outputEnd())).results;
      };
      const { keepsLeftovers } = this.logins.options;
      const results = await (keepsLeftovers
        ? send(prepared)
        : sendAfterCleanup({ login, shell, isPlain }, prepared, send));
      return results.map((result, at) => withFormatFailure(jobs[at], result));
    });
  }

  #withShell<T>(work: (shell: Shell, login: Login) => Promise<T> | T): Promise<T> {
    const login = this.#login();
    const { signal, onQueue } = this.access;
    return login.pool.use({ become: this.target.become, signal, onQueue }, (shell) => {
      this.#identity = shell.identity;
      return work(shell, login);
    });
  }

  /** It is looked up for each request, since the last one may have been closed. */
  #login(): Login {
    this.#loginKey ??= keyOf(this.target.connection);
    return this.logins.open(this.target.connection, this.#loginKey);
  }
}

function watched(stdin: RunOptions['stdin'], watcher: Watcher | undefined): RunOptions['stdin'] {
  if (watcher === undefined || typeof stdin !== 'object' || stdin instanceof Uint8Array) return stdin;
  return {
    length: stdin.length,
    open: () => withProgress(stdin.open(), (bytes) => watcher.upload(bytes, stdin.length)),
  };
}
