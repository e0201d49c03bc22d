import type { AnswerOf, Operation, Request } from './protocol.js';
import { BridgeError } from './worker.js';

/** Longer than Python's own limit, so that Python can name the plugin first. */
const GRACE_MS = 30_000;

/** A worker that keeps a plugin's state between requests, and serves nothing else. It answers in order. */
export class DedicatedWorker {
  constructor(
    readonly ask: <O extends Operation>(request: Request<O>) => Promise<AnswerOf<O>>,
    readonly kill: () => Promise<void>,
  ) {}

  /** Kills the worker unless `answer` settles in time. It is for a plugin that Python cannot interrupt. */
  async within<T>(seconds: number, answer: Promise<T>): Promise<T> {
    if (seconds <= 0) return answer;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_resolve, reject) => {
      const giveUp = (): void => {
        reject(new BridgeError('failed', 'It did not return in the time that the setting plugin_timeout allows'));
        void this.kill();
      };
      timer = setTimeout(giveUp, Math.min(seconds * 1000 + GRACE_MS, 2 ** 31 - 1));
    });
    return Promise.race([answer, late]).finally(() => clearTimeout(timer));
  }
}
