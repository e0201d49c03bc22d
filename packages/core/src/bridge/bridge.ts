import type { Settings } from '../config/index.js';
import type { ProgramOptions, VaultSecret } from '../files/index.js';
import { INSTALL_ADVICE, type Installation, locateAnsible } from './locate.js';
import { type Answer, BridgeError, type Message, type Request, Worker } from './worker.js';

/** How long a template blocks for an answer, before it gives way to other work and is rendered again later. */
const PATIENCE_MS = 25;

export interface BridgeOptions extends ProgramOptions {
  readonly signal: AbortSignal;
  readonly settings: Settings;
  readonly secrets: readonly VaultSecret[];
  warn(message: string, isDeprecation: boolean): void;
}

interface Exchange<T> {
  /** Set as soon as a good answer has come. */
  now: { readonly value: T } | undefined;
  readonly later: Promise<T>;
}

/** The way to the user's own ansible-core: Python workers, each started when there is work for it. */
export class Bridge {
  #installation: Installation | undefined;
  readonly #workers: Worker[] = [];
  #setup: {
    readonly secrets: readonly VaultSecret[];
    readonly owners: readonly string[];
    readonly playbookFolders: readonly string[];
  };

  constructor(private readonly options: BridgeOptions) {
    this.#setup = { secrets: options.secrets, owners: [], playbookFolders: [] };
  }

  /** Why it cannot be used, as far as is known without starting it. */
  get obstacle(): string | undefined {
    const installation = this.#locate();
    return 'obstacle' in installation ? installation.obstacle : undefined;
  }

  /** The path of the Python that Ansible is installed in. */
  get python(): string | undefined {
    const installation = this.#locate();
    return 'python' in installation ? installation.python.find((word) => word.includes('python')) : undefined;
  }

  /** A folder with plugin folders in it. That of a playbook may also have `collections`. */
  addOwner(directory: string, isPlaybook: boolean): void {
    const { secrets, owners, playbookFolders } = this.#setup;
    this.#setup = {
      secrets,
      owners: [...owners, directory],
      playbookFolders: isPlaybook ? [...playbookFolders, directory] : playbookFolders,
    };
  }

  /** For short work, which shares one worker. */
  async ask<T>(request: Request): Promise<T> {
    return this.#exchange<T>(
      this.#worker((worker) => !worker.isReserved),
      request,
      this.options.signal,
    ).later;
  }

  /** As `ask`, but an answer that comes at once is also given at once: templates call filters in loops. */
  askNow<T>(request: Request): Exchange<T> {
    const worker = this.#worker(({ isReserved }) => !isReserved);
    const exchange = this.#exchange<T>(worker, request, this.options.signal);
    worker.listenNow(PATIENCE_MS);
    return exchange;
  }

  /** For a task. It has a worker to itself, which is killed if `signal` aborts. */
  async perform<T>(request: Request, signal: AbortSignal): Promise<T> {
    const worker = this.#worker(({ isIdle, isReserved }) => isIdle && !isReserved);
    const kill = (): void => void worker.kill();
    // Node warns of many listeners on one signal, and every host's task may have the same.
    const own = AbortSignal.any([signal]);
    own.addEventListener('abort', kill);
    worker.isReserved = true;
    try {
      return await this.#exchange<T>(worker, request, signal).later;
    } finally {
      own.removeEventListener('abort', kill);
      worker.isReserved = false;
    }
  }

  /** Ends every worker. A later request starts another. */
  async close(): Promise<void> {
    this.options.signal.removeEventListener('abort', this.#killAll);
    await Promise.all(this.#workers.splice(0).map((worker) => worker.kill()));
  }

  readonly #killAll = (): void => {
    for (const worker of this.#workers) void worker.kill();
  };

  #exchange<T>(worker: Worker, request: Request, signal: AbortSignal): Exchange<T> {
    signal.throwIfAborted();
    const exchange: Exchange<T> = {
      now: undefined,
      later: new Promise((resolve, reject) => {
        worker.send(request, this.#setup, ({ value, error, messages = [] }) => {
          for (const message of messages) (request.onMessage ?? this.#report)(message);
          if (error !== undefined) return reject(signal.aborted ? signal.reason : this.#errorOf(error));
          exchange.now = { value: value as T };
          resolve(value as T);
        });
      }),
    };
    return exchange;
  }

  readonly #report = ({ kind, text }: Message): void => {
    if (kind !== 'notice') this.options.warn(text, kind === 'deprecation');
  };

  #errorOf({ kind, message }: NonNullable<Answer['error']>): BridgeError {
    if (kind !== 'unsupported') return new BridgeError(kind, message);
    const obstacle = `The bridge cannot use ${this.python}: ${message}. ${INSTALL_ADVICE}`;
    this.#installation = { obstacle };
    return new BridgeError(kind, obstacle);
  }

  #worker(isFit: (worker: Worker) => boolean): Worker {
    const installation = this.#locate();
    if ('obstacle' in installation) throw new BridgeError('unsupported', installation.obstacle);
    const found = this.#workers.find((worker) => !worker.hasEnded && isFit(worker));
    if (found !== undefined) return found;
    const { cwd, env, settings, signal } = this.options;
    signal.throwIfAborted();
    signal.addEventListener('abort', this.#killAll);
    const worker = new Worker(installation.python, { cwd, env: { ...env, ...ansibleEnvironment(settings) } });
    this.#workers.push(worker);
    return worker;
  }

  #locate(): Installation {
    this.#installation ??= locateAnsible(this.options.settings.bridge, this.options);
    return this.#installation;
  }
}

/** Ansible reads the same `ansible.cfg`. These are the settings that tsible's caller may have changed, or that must differ. */
function ansibleEnvironment(settings: Settings): ProgramOptions['env'] {
  return {
    ANSIBLE_CONFIG: settings.configFile,
    ANSIBLE_COLLECTIONS_PATH: settings.collectionsPath.join(':'),
    ANSIBLE_LIBRARY: settings.modulePath.join(':'),
    ANSIBLE_MODULE_UTILS: settings.moduleUtilsPath.join(':'),
    ANSIBLE_ACTION_PLUGINS: settings.actionPluginPath.join(':'),
    ANSIBLE_FILTER_PLUGINS: settings.filterPluginPath.join(':'),
    ANSIBLE_TEST_PLUGINS: settings.testPluginPath.join(':'),
    ANSIBLE_LOOKUP_PLUGINS: settings.lookupPluginPath.join(':'),
    ANSIBLE_INVENTORY_PLUGINS: settings.inventoryPluginPath.join(':'),
    ANSIBLE_PYTHON_INTERPRETER: settings.interpreterPython,
    ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED: 'true',
    ANSIBLE_LOG_PATH: '/dev/null',
    ANSIBLE_VERBOSITY: '0',
  };
}
