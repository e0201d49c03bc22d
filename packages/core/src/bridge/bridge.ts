import { join } from 'node:path';
import type { Settings } from '../config/index.js';
import type { ProgramOptions, VaultSecret } from '../files/index.js';
import { DedicatedWorker } from './dedicated-worker.js';
import { ForkServer } from './fork-server.js';
import { INSTALL_ADVICE, type Installation, locateAnsible } from './locate.js';
import type { AnswerOf, Message, Operation, Request, Response, Setup } from './protocol.js';
import { ResidentPython } from './resident-python.js';
import { hasTestedAnsible, StaticRoutes, sitePackagesOf } from './static-routes.js';
import { BridgeError, type Worker } from './worker.js';

/** How long a template blocks for an answer, before it yields to other work and is rendered again later. */
const BLOCKING_WAIT_MS = 25;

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

/** Runs requests in the user's own ansible-core. Python workers are started on demand. */
export class Bridge {
  /** Absent if the setting `bridge_resident` is off. */
  readonly residentPython: ResidentPython | undefined;
  #installation: Installation | undefined;
  #server: ForkServer | undefined;
  #staticRoutes: StaticRoutes | null | undefined;
  #setup: Setup;

  constructor(private readonly options: BridgeOptions) {
    this.#setup = { secrets: options.secrets, owners: [], playbookFolders: [] };
    this.residentPython = options.settings.bridgeResident ? new ResidentPython() : undefined;
  }

  /** Why the bridge cannot be used, as far as is known without starting Python. */
  get obstacle(): string | undefined {
    const installation = this.#locate();
    return 'obstacle' in installation ? installation.obstacle : undefined;
  }

  /** The path of the Python that Ansible is installed in. */
  get python(): string | undefined {
    const installation = this.#locate();
    return 'python' in installation ? installation.python.find((word) => word.includes('python')) : undefined;
  }

  /** Registers a directory that may hold plugin directories. A playbook's may also hold `collections`. */
  addOwner(directory: string, isPlaybook: boolean): void {
    const { secrets, owners, playbookFolders } = this.#setup;
    this.#setup = {
      secrets,
      owners: [...owners, directory],
      playbookFolders: isPlaybook ? [...playbookFolders, directory] : playbookFolders,
    };
  }

  /** What the installed files say about names. Null unless they show a tested ansible-core. */
  get staticRoutes(): StaticRoutes | null {
    if (this.#staticRoutes !== undefined) return this.#staticRoutes;
    // With PYTHONPATH, Python may import another Ansible than the one beside it.
    const sitePackages = !this.options.env.PYTHONPATH && this.python && sitePackagesOf(this.python);
    const roots = (): string[] => [
      ...this.#setup.playbookFolders.map((folder) => join(folder, 'collections')),
      ...this.options.settings.collectionsPath,
    ];
    this.#staticRoutes = sitePackages && hasTestedAnsible(sitePackages) ? new StaticRoutes(sitePackages, roots) : null;
    return this.#staticRoutes;
  }

  /** Starts Python without waiting for it, so that it imports Ansible while tsible loads the rest and logs in. */
  startAhead(): void {
    if (this.obstacle === undefined && this.#server === undefined) this.#forkServer().fork();
  }

  /** Asks what a name means. The fork server answers, so that the routing tables it has read are there for each worker. */
  async resolve<O extends 'module' | 'defaults'>(request: Request<O>): Promise<AnswerOf<O>> {
    return this.#exchange(this.#forkServer().worker, request, this.options.signal).later;
  }

  /** Sends a short request to the shared worker. */
  async ask<O extends Operation>(request: Request<O>): Promise<AnswerOf<O>> {
    return this.#exchange(
      this.#worker((worker) => !worker.isReserved),
      request,
      this.options.signal,
    ).later;
  }

  /** As `ask`, but a quick answer is also returned synchronously, because templates call filters in loops. */
  askNow<O extends Operation>(request: Request<O>): Exchange<AnswerOf<O>> {
    const worker = this.#worker(({ isReserved }) => !isReserved);
    const exchange = this.#exchange(worker, request, this.options.signal);
    worker.listenNow(BLOCKING_WAIT_MS);
    return exchange;
  }

  /** Runs a task in a worker of its own, which is killed if `signal` aborts. */
  async perform<O extends Operation>(request: Request<O>, signal: AbortSignal): Promise<AnswerOf<O>> {
    const worker = this.#worker(({ isIdle, isReserved }) => isIdle && !isReserved);
    const kill = (): void => void worker.kill();
    // Node warns of many listeners on one signal, and every host's task may have the same.
    const own = AbortSignal.any([signal]);
    own.addEventListener('abort', kill);
    worker.isReserved = true;
    try {
      return await this.#exchange(worker, request, signal).later;
    } finally {
      own.removeEventListener('abort', kill);
      worker.isReserved = false;
    }
  }

  /** Starts a worker for a plugin that has state. It lasts until it is killed or the bridge closes. */
  dedicatedWorker(): DedicatedWorker {
    const worker = this.#forkServer().fork();
    worker.isReserved = true;
    const ask = async <O extends Operation>(request: Request<O>): Promise<AnswerOf<O>> => {
      if (worker.hasEnded) throw new BridgeError('failed', "The plugin's Python has ended.");
      return this.#exchange(worker, request, this.options.signal).later;
    };
    return new DedicatedWorker(ask, () => worker.kill());
  }

  /** Ends every worker. A later request starts another. */
  async close(): Promise<void> {
    this.options.signal.removeEventListener('abort', this.#killAll);
    const server = this.#server;
    this.#server = undefined;
    await server?.close();
  }

  readonly #killAll = (): void => {
    void this.#server?.close();
  };

  #exchange<O extends Operation>(worker: Worker, request: Request<O>, signal: AbortSignal): Exchange<AnswerOf<O>> {
    signal.throwIfAborted();
    const exchange: Exchange<AnswerOf<O>> = {
      now: undefined,
      later: new Promise((resolve, reject) => {
        worker.send(request, this.#setup, ({ value, error, messages = [] }) => {
          for (const message of messages) (request.onMessage ?? this.#report)(message);
          if (error !== undefined) return reject(signal.aborted ? signal.reason : this.#errorOf(error));
          exchange.now = { value: value as AnswerOf<O> };
          resolve(exchange.now.value);
        });
      }),
    };
    return exchange;
  }

  readonly #report = ({ kind, text }: Message): void => {
    if (kind !== 'notice') this.options.warn(text, kind === 'deprecation');
  };

  #errorOf({ kind, message }: NonNullable<Response['error']>): BridgeError {
    if (kind !== 'unsupported') return new BridgeError(kind, message);
    const obstacle = `The bridge cannot use ${this.python}: ${message}. ${INSTALL_ADVICE}`;
    this.#installation = { obstacle };
    return new BridgeError(kind, obstacle);
  }

  #worker(isFit: (worker: Worker) => boolean): Worker {
    const server = this.#forkServer();
    return server.forks.find(isFit) ?? server.fork();
  }

  #forkServer(): ForkServer {
    const installation = this.#locate();
    if ('obstacle' in installation) throw new BridgeError('unsupported', installation.obstacle);
    const { cwd, env, settings, signal } = this.options;
    signal.throwIfAborted();
    if (this.#server?.worker.hasEnded === false) return this.#server;
    signal.addEventListener('abort', this.#killAll);
    const options = { cwd, env: { ...env, ...ansibleEnvironment(settings) } };
    this.#server = new ForkServer(installation.python, options, () => this.#setup);
    return this.#server;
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
    ANSIBLE_VARS_PLUGINS: settings.varsPluginPath.join(':'),
    ANSIBLE_CALLBACK_PLUGINS: settings.callbackPluginPath.join(':'),
    ANSIBLE_CONNECTION_PLUGINS: settings.connectionPluginPath.join(':'),
    ANSIBLE_BECOME_PLUGINS: settings.becomePluginPath.join(':'),
    ANSIBLE_RUN_VARS_PLUGINS: settings.runVarsPlugins,
    ANSIBLE_PYTHON_INTERPRETER: settings.interpreterPython,
    ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED: 'true',
    ANSIBLE_LOG_PATH: '/dev/null',
    ANSIBLE_VERBOSITY: '0',
  };
}
