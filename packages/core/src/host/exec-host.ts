import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pastLimit, TsibleError, UnreachableError } from '../errors/index.js';
import { encodeLossless, quoteShellWord } from '../text/index.js';
import { BaseHost } from './base-host.js';
import type { Command, CommandResult, RunOptions, ShellScript } from './command.js';
import type { Target, TaskAccess } from './connections.js';
import type { ExecLogin } from './exec-connections.js';
import type { ExecResult, ExecRoute } from './exec-route.js';
import type { Identity } from './host.js';
import { jobEnvironment } from './job-environment.js';
import type { ScriptCall } from './joint-reads.js';
import { dialectPrelude } from './shell/dialect.js';
import { withFormatFailure } from './shell/foreign-program.js';
import { type Greeting, greetingCommand, parseGreeting } from './shell/greeting.js';
import { newMarker, signalText } from './shell/marked-stream.js';
import preludeScript from './shell/prelude.sh';
import { ReplyReader } from './shell/reply.js';
import { type Job, RequestWriter } from './shell/request.js';

type HostJob = Job & RunOptions;

/** A task's host behind a connection or become plugin. Each request starts a shell, and is otherwise the usual one. */
export class ExecHost extends BaseHost {
  #greeting: Promise<Greeting> | undefined;

  constructor(
    private readonly login: ExecLogin,
    private readonly target: Target & { readonly route: ExecRoute },
    private readonly access: TaskAccess,
  ) {
    super();
  }

  run(argv: readonly string[], options: RunOptions = {}): Promise<CommandResult> {
    this.access.watcher?.command?.(argv);
    return this.#one({ ...options, words: argv, ownPipes: options.ownPipes ?? true });
  }

  script({ name, text }: ShellScript, args: readonly string[] = [], options: RunOptions = {}): Promise<CommandResult> {
    this.access.watcher?.command?.(args, name);
    return this.#one({ ...options, script: text, words: args });
  }

  scripts(calls: readonly ScriptCall[]): Promise<CommandResult[]> {
    return this.#all(calls.map(({ text, args, options }) => ({ ...options, script: text, words: args })));
  }

  runAll(commands: readonly Command[]): Promise<CommandResult[]> {
    for (const { argv } of commands) this.access.watcher?.command?.(argv);
    return this.#all(commands.map(({ argv, ...options }) => ({ ...options, words: argv })));
  }

  async identity(): Promise<Identity> {
    const { identity } = await this.#greet();
    return { ...identity, env: { ...identity.env, ...this.access.environment } };
  }

  disconnect(): Promise<void> {
    this.#greeting = undefined;
    return this.login.closeIdle(true);
  }

  withLock<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.login.locks.withLock(name, work);
  }

  async dial(): Promise<Duplex> {
    throw new TsibleError('forwarding-prohibited', `${this.target.route.title} forwards no ports.`);
  }

  #greet(): Promise<Greeting> {
    this.#greeting ??= this.#startShell('', Buffer.alloc(0)).then(
      ({ greeting }) => greeting,
      (error: unknown) => {
        this.#greeting = undefined;
        throw error;
      },
    );
    return this.#greeting;
  }

  async #one(job: HostJob): Promise<CommandResult> {
    const [result] = await this.#exchange([job]);
    if (result === undefined) throw new Error('A reply holds one result for each job.');
    return result;
  }

  /** A job with input is sent alone, because one job may read into the input of the next. */
  async #all(jobs: readonly HostJob[]): Promise<CommandResult[]> {
    if (jobs.length > 0 && jobs.every(({ stdin }) => stdin === undefined)) return this.#exchange(jobs);
    const results: CommandResult[] = [];
    for (const job of jobs) results.push(await this.#one(job));
    return results;
  }

  async #exchange(jobs: readonly HostJob[]): Promise<CommandResult[]> {
    const { environment, watcher } = this.access;
    const { identity, dialect } = await this.#greet();
    const marker = newMarker();
    const prepared = jobs.map((job) => ({ ...job, env: jobEnvironment(job, environment, identity) }));
    const { text, payloads } = new RequestWriter({ hasRelays: false }).write(prepared, marker);
    const input = await Promise.all(payloads.map((each) => (each instanceof Uint8Array ? each : buffer(each.open()))));
    const output = await this.#startShell(preludeScript.text + dialectPrelude(dialect) + text, Buffer.concat(input));
    const isLive = jobs.some(({ live }) => live);
    const limit = jobs.some(({ ownPipes }) => ownPipes) ? 'command output' : 'reply size';
    let results: CommandResult[] | undefined;
    const reader = new ReplyReader(marker, jobs.length, {
      output: isLive ? watcher?.output : undefined,
      limit,
      overflow() {
        throw pastLimit(limit, 'What the host sent');
      },
      // The input has been sent with the request.
      sendPayload() {},
      done(reply) {
        results = reply.results;
      },
    });
    reader.stdout.push(output.stdout);
    reader.stderr.push(output.stderr);
    reader.cancel();
    if (isLive) watcher?.outputEnd();
    if (results === undefined)
      throw new TsibleError('shell-ended', 'The shell on the host ended before the command reported back.');
    return results.map((result, at) => withFormatFailure(jobs[at], result));
  }

  /** Runs a script after the greeting, and returns the output that follows the greeting. */
  async #startShell(script: string, input: Buffer): Promise<ExecResult & { readonly greeting: Greeting }> {
    const { route, connection } = this.target;
    const marker = newMarker();
    const text = encodeLossless(`${greetingCommand(marker)}\n${script}`);
    const shell = quoteShellWord(connection.shellExecutable ?? '/bin/sh');
    // A shell that reads its script from stdin would also take some of the input that follows. `dd` takes no more.
    const exactly = `eval "$(dd bs=1 count=${text.length} 2>/dev/null)"`;
    const command = input.length === 0 ? shell : `${shell} -c ${quoteShellWord(exactly)}`;
    this.access.onRoundTrip();
    const result = await this.login.exec(route, command, Buffer.concat([text, input]), this.access.signal);
    const [begin, ready] = [signalText(marker, 'begin'), signalText(marker, 'ready')];
    const [outputAt, errorsAt] = [result.stdout.indexOf(ready), result.stderr.indexOf(ready)];
    if (outputAt < 0 || errorsAt < 0) throw this.#noShell(result, outputAt >= 0);
    const greeting = result.stdout.subarray(result.stdout.indexOf(begin) + begin.length, outputAt);
    return {
      rc: result.rc,
      greeting: parseGreeting(greeting.toString(), marker),
      stdout: result.stdout.subarray(outputAt + ready.length),
      stderr: result.stderr.subarray(errorsAt + ready.length),
    };
  }

  #noShell({ rc, stdout, stderr }: ExecResult, hasStarted: boolean): TsibleError {
    const { route, become } = this.target;
    // The output is not quoted then, because the greeting lists the environment.
    if (hasStarted) return new TsibleError('shell-start', `${route.title} does not keep stdout and stderr apart.`);
    const message = `${route.title} started no shell on the host: ${`${stderr}${stdout}`.trim() || `exit code ${rc}`}`;
    return become === undefined
      ? new UnreachableError('shell-start', message)
      : new TsibleError('become-failed', message);
  }
}
