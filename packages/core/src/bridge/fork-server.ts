import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { reasonOf } from '../errors/index.js';
import { isFile, type ProgramOptions } from '../files/index.js';
import { socketFolderPrefix } from '../host/index.js';
import type { Operation, Request, Response, Setup } from './protocol.js';
import { pythonFile } from './python-files.js';
import { Worker, type WorkerProcess } from './worker.js';

/**
 * The one Python that imports Ansible, which takes half a second. It resolves names, and runs no plugin's code. Workers
 * are forked from it.
 */
export class ForkServer {
  readonly worker: Worker;
  readonly #python: string;
  /** Holds the workers' sockets and error output, and Ansible's cache of built modules, which they all share. */
  readonly #folder = mkdtempSync(socketFolderPrefix());
  readonly #forks = new Set<Worker>();
  #count = 0;

  constructor(
    [python = '', ...flags]: readonly string[],
    options: ProgramOptions,
    private readonly setup: () => Setup,
  ) {
    this.#python = python;
    this.worker = new Worker(this.#spawn([...flags, '-B', '-X', 'utf8', pythonFile('main.py')], options));
  }

  get forks(): readonly Worker[] {
    return [...this.#forks].filter(({ hasEnded }) => !hasEnded);
  }

  fork(): Worker {
    const process = this.#fork(join(this.#folder, String(++this.#count)));
    const worker = new Worker(process);
    this.#forks.add(worker);
    void process.ended.then(() => this.#forks.delete(worker));
    return worker;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#forks].map((worker) => worker.kill()));
    await this.worker.kill();
  }

  #spawn(args: readonly string[], { cwd, env }: ProgramOptions): WorkerProcess {
    const child = spawn(this.#python, args, {
      cwd,
      env: { ...env, ANSIBLE_LOCAL_TEMP: this.#folder },
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      detached: true,
    });
    let stderr = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-2000);
    });
    const socket = child.stdio[3] as Socket;
    for (const handle of [child, child.stderr as Socket, socket]) handle.unref();
    socket.on('close', () => child.ref());
    const exit = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(reasonOf(error)));
      child.on('exit', (code, signal) => setImmediate(() => resolve(lastLine(stderr) || (signal ?? `code ${code}`))));
    });
    const ended = exit.then((reason) => {
      for (const stream of child.stdio) stream?.destroy();
      for (const worker of this.#forks) void worker.kill();
      rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
      return this.#endedError(reason);
    });
    const kill = (): void => {
      child.ref();
      if (child.exitCode === null && child.signalCode === null) killGroup(child.pid);
    };
    return { socket: Promise.resolve(socket), ended, kill };
  }

  #fork(path: string): WorkerProcess {
    const listener = createServer().listen(path);
    const socket = new Promise<Socket>((resolve) => listener.once('connection', resolve));
    const closed = socket.then((connected) => new Promise((resolve) => connected.once('close', resolve)));
    const forked = this.#ask({ operation: 'fork', arguments: { socket: path, stderr: `${path}.stderr` } });
    let kill = (): void => {};
    const killed = new Promise<void>((resolve) => {
      kill = resolve;
    });
    const ended = forked.then(async ({ value: pid, error }) => {
      if (pid === undefined) return error ?? this.#endedError('it did not fork');
      await Promise.race([closed, killed]);
      // The id cannot belong to another process yet, because the server has not waited for it.
      killGroup(pid);
      const { value: reason = 'killed' } = await this.#ask({ operation: 'wait', arguments: { pid } });
      const stderr = isFile(`${path}.stderr`) ? readFileSync(`${path}.stderr`, 'utf8') : '';
      return this.#endedError(lastLine(stderr) || reason);
    });
    void Promise.race([socket, ended]).then(() => listener.close());
    void ended.then(() => socket).then((connected) => connected.destroy());
    return { socket, ended, kill };
  }

  #ask<O extends Operation>(request: Request<O>): Promise<Response<O>> {
    if (this.worker.hasEnded) return Promise.resolve({});
    return new Promise((resolve) => this.worker.send(request, this.setup(), resolve));
  }

  #endedError(reason: string): NonNullable<Response['error']> {
    return { kind: 'failed', message: `The bridge's Python (${this.#python}) ended: ${reason}` };
  }
}

/** Each Python leads a process group, so that the programs which its plugins started end with it. */
function killGroup(pid: number | undefined): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // Every process of the group has already exited.
  }
}

function lastLine(text: string): string {
  return text.trim().split('\n').at(-1) ?? '';
}
