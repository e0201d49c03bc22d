import { ModuleError } from '@tsible/core/module';

/**
 * Tracks the host calls of a user's module. No call may outlive the task: it would change the host after the result was
 * reported, and open a connection that nothing closes.
 */
export class HostCalls {
  readonly #running = new Set<Promise<unknown>>();
  #isOver = false;

  async make<T>(call: () => Promise<T>): Promise<T> {
    if (this.#isOver) throw new ModuleError('task-ended', "The module's task has ended, so it cannot use the host.");
    const running = call();
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  /** Refuses new calls, and waits for those that have begun. */
  async end(): Promise<void> {
    this.#isOver = true;
    await Promise.allSettled(this.#running);
  }
}
