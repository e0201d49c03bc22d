import { type Bridge, BridgeError, type DedicatedWorker, type Request } from '../../../bridge/index.js';
import { TsibleError } from '../../../errors/index.js';
import { Dict, decode, type EncodedValue, encode } from '../../../values/index.js';
import type { FactCache } from '../../../vars/index.js';
import { refusalOf, titleOf } from './plugin-files.js';

/** A fact cache in one of Ansible's cache plugins. Facts are fetched ahead, and written in the background. */
export class BridgedFactCache implements FactCache {
  readonly #facts = new Map<string, Dict | undefined>();
  #worker: DedicatedWorker | undefined;
  /** Requests go one after another. After an error, every later one fails with it. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly bridge: Bridge,
    private readonly name: string,
    private readonly timeoutSeconds: number,
  ) {}

  async open(refuse: (error: TsibleError) => void): Promise<void> {
    const { bridge, name } = this;
    if (bridge.obstacle !== undefined) return refuse(refusalOf('cache', { name }, bridge.obstacle));
    this.#worker = bridge.dedicatedWorker();
    try {
      await this.#ask({ operation: 'read-facts', arguments: { name, hosts: [] } });
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      this.#worker = undefined;
      refuse(error);
    }
  }

  async fetch(hosts: readonly string[]): Promise<void> {
    await this.#enqueue(async () => {
      const missing = hosts.filter((host) => !this.#facts.has(host));
      if (missing.length === 0) return;
      const found = decode(
        await this.#ask({ operation: 'read-facts', arguments: { name: this.name, hosts: missing } }),
      );
      for (const host of missing) {
        const facts = found instanceof Dict ? found.get(host) : undefined;
        this.#facts.set(host, facts instanceof Dict ? facts : undefined);
      }
    });
  }

  read(host: string): Dict | undefined {
    return this.#facts.get(host);
  }

  write(host: string, facts: Dict): void {
    this.#send(host, encode(facts));
  }

  remove(host: string): void {
    this.#facts.set(host, undefined);
    this.#send(host, null);
  }

  /** Waits for the writes, and throws the error of one that failed. */
  async flush(): Promise<void> {
    await this.#queue;
  }

  #send(host: string, facts: EncodedValue): void {
    const given = { name: this.name, host, facts };
    // `flush` reports the error.
    this.#enqueue(() => this.#ask({ operation: 'write-facts', arguments: given })).catch(() => {});
  }

  #enqueue(work: () => Promise<unknown>): Promise<unknown> {
    this.#queue = this.#queue.then(work);
    return this.#queue;
  }

  async #ask(request: Request<'read-facts' | 'write-facts'>): Promise<EncodedValue> {
    try {
      return (await this.#worker?.within(this.timeoutSeconds, this.#worker.ask(request))) ?? null;
    } catch (error) {
      if (!(error instanceof BridgeError)) throw error;
      throw new TsibleError('fact-cache', `${titleOf('cache', { name: this.name })} failed: ${error.message}`);
    }
  }
}
