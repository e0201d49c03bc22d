import { TsibleError } from '../errors/index.js';
import { BaseHost } from './base-host.js';
import type { CommandResult, RunOptions, ShellScript } from './command.js';
import type { Host, Identity } from './host.js';

export interface ScriptCall {
  readonly text: string;
  readonly args: readonly string[];
  readonly options: RunOptions;
}

export interface Reader {
  /** The reader's work. It may wait only for the host or the controller, never for another reader. */
  read(host: Host): Promise<void>;
  /** Called in place of any request that is not marked `onlyReads`. It must throw. */
  refuse(): never;
}

/** What joint reads need of a target. */
export interface Readable {
  identity(): Promise<Identity>;
  /** In order, and in one round trip. */
  scripts(calls: readonly ScriptCall[]): Promise<CommandResult[]>;
}

interface Waiting {
  readonly call: ScriptCall;
  readonly reader: Reader;
  resolve(result: Promise<CommandResult>): void;
}

/** Runs readers concurrently. Whenever all of them wait for the target, their reads are sent together, in order. */
export async function readJointly(target: Readable, readers: readonly Reader[]): Promise<void> {
  const unfinished = new Map<Reader, Waiting[]>(readers.map((reader) => [reader, []]));
  // Shared, because concurrent calls would each start a shell.
  let identity: Promise<Identity> | undefined;

  function sendIfAllWait(): void {
    const queues = [...unfinished.values()];
    if (queues.length === 0 || queues.some(({ length }) => length === 0)) return;
    const waiting = queues.flatMap((queue) => queue.splice(0));
    const reply = target.scripts(waiting.map(({ call }) => call));
    for (const [at, { reader, resolve }] of waiting.entries()) resolve(shareOf(reply, at, reader));
  }

  await Promise.all(
    Array.from(unfinished, async ([reader, queue]) => {
      const send = (call: ScriptCall): Promise<CommandResult> =>
        new Promise((resolve) => {
          queue.push({ call, reader, resolve });
          sendIfAllWait();
        });
      try {
        await reader.read(new ReadingHost(reader, send, () => (identity ??= target.identity())));
      } finally {
        unfinished.delete(reader);
        sendIfAllWait();
      }
    }),
  );
}

async function shareOf(reply: Promise<CommandResult[]>, at: number, reader: Reader): Promise<CommandResult> {
  const results = await reply.catch((error: unknown) => {
    // The combined reply is too large, but each read alone may be within the limit.
    if (error instanceof TsibleError && error.code === 'limit') reader.refuse();
    throw error;
  });
  return results[at] ?? reader.refuse();
}

class ReadingHost extends BaseHost {
  constructor(
    private readonly reader: Reader,
    private readonly send: (call: ScriptCall) => Promise<CommandResult>,
    readonly identity: () => Promise<Identity>,
  ) {
    super();
  }

  async script(script: ShellScript, args: readonly string[] = [], options: RunOptions = {}): Promise<CommandResult> {
    return options.onlyReads ? this.send({ text: script.text, args, options }) : this.reader.refuse();
  }

  /** No lock is needed, because nothing is edited. */
  withLock<T>(_name: string, work: () => Promise<T>): Promise<T> {
    return work();
  }

  readonly #refuse = async (): Promise<never> => this.reader.refuse();
  readonly run = this.#refuse;
  readonly runAll = this.#refuse;
  readonly disconnect = this.#refuse;
  readonly dial = this.#refuse;
}
