import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { CallContext } from './call.js';
import type { TemplateEnvironment } from './templar.js';

/**
 * Caches password hashes. One takes a second or two by design, and every host of a play tends to ask for the same one.
 */
class SlowHashes {
  readonly done = new Map<string, string>();
  readonly #begun = new Map<string, Promise<string>>();
  readonly #turn = pLimit(availableParallelism());

  compute(key: string, password: string, setting: string, signal: AbortSignal): Promise<string> {
    const hashing =
      this.#begun.get(key) ??
      this.#turn(inThread, password, setting, signal).then((hash) => {
        this.done.set(key, hash);
        return hash;
      });
    this.#begun.set(key, hashing);
    return hashing;
  }
}

const hashesOfRun = new WeakMap<TemplateEnvironment, SlowHashes>();

/** crypt(3) for SHA-2 and bcrypt, in a thread, so that other hosts, keepalives and keys are served meanwhile. */
export function crypt(password: string, setting: string, context: CallContext): string {
  const { environment } = context;
  const hashes = hashesOfRun.get(environment) ?? new SlowHashes();
  hashesOfRun.set(environment, hashes);
  const key = `crypt ${setting} ${password}`;
  return hashes.done.get(key) ?? context.wait(key, () => hashes.compute(key, password, setting, environment.signal));
}

async function inThread(password: string, setting: string, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted();
  // A worker thread rejects some of the options that this process may have been started with.
  const options = { workerData: { password, setting }, execArgv: [] };
  const worker = new Worker(new URL('./crypt-worker.js', import.meta.url), options);
  try {
    const [hash] = await once(worker, 'message', { signal });
    return String(hash);
  } finally {
    await worker.terminate();
  }
}
