import {
  BridgeError,
  type CallbackChoice,
  type CallbackReport,
  type DedicatedWorker,
  type Request,
} from '../../../bridge/index.js';
import { reasonOf } from '../../../errors/index.js';
import type { RunEvent } from '../../../events/index.js';
import { Dict, type EncodedValue, encode } from '../../../values/index.js';
import type { Project } from '../project.js';
import { callsFor } from './callback-calls.js';
import { titleOf } from './plugin-files.js';

/** The run waits while the callbacks are this many events behind. */
const MOST_PENDING = 200;

export interface CallbackOptions {
  readonly isAdHoc: boolean;
  readonly hasColor: boolean;
}

type CallbackRequest = Request<'start-callbacks' | 'call-callbacks' | 'finish-callbacks'>;

/** Starts the callback plugins that need the bridge. Resolves to undefined, with no Python started, if there are none. */
export async function startCallbacks(
  project: Project,
  options: CallbackOptions,
): Promise<BridgedCallbacks | undefined> {
  const plugins = options.isAdHoc && !project.settings.adHocCallbacks ? [] : project.callbackChoices.bridged();
  if (plugins.length === 0) return undefined;
  const callbacks = new BridgedCallbacks(project, plugins, options);
  await callbacks.start();
  return callbacks;
}

/** Feeds callback plugins in a worker of their own. Whatever goes wrong there becomes a warning. */
export class BridgedCallbacks {
  readonly #worker: DedicatedWorker;
  readonly #reported = new Set<string>();
  /** Settles when every event so far has been handled. */
  #handled: Promise<void> = Promise.resolve();
  #pending = 0;
  #hasStopped = false;
  #ownsStdout = false;

  constructor(
    private readonly project: Project,
    private readonly plugins: readonly CallbackChoice[],
    private readonly options: CallbackOptions,
  ) {
    this.#worker = project.bridge.dedicatedWorker();
  }

  async start(): Promise<void> {
    const { project, plugins } = this;
    const { hasColor } = this.options;
    const given = { plugins, options: commandOptions(project), hasColor, timeout: project.settings.pluginTimeout };
    this.#ownsStdout = await this.#ask({ operation: 'start-callbacks', arguments: given }, plugins.length);
    const names = plugins.filter(({ isStdout }) => !isStdout || this.#ownsStdout).map(({ name }) => name);
    project.options.onEvent({ type: 'callbacks-bridged', names });
  }

  /** Takes events that have been masked. */
  readonly onEvent = (event: RunEvent): void => {
    const calls = callsFor(event, { cwd: this.project.options.cwd, isAdHoc: this.options.isAdHoc });
    if (calls.length === 0) return;
    this.#pending++;
    this.#handled = this.#handled.then(async () => {
      const request = { operation: 'call-callbacks', arguments: { calls } } as const;
      const isShown = await this.#ask(request, calls.length * this.plugins.length);
      if (this.#ownsStdout && !isShown) this.project.options.onEvent({ type: 'callback-missed', event });
      this.#pending--;
    });
  };

  /** Returns a promise if the run must wait for the callbacks to catch up. */
  pace(): Promise<void> | undefined {
    return this.#pending < MOST_PENDING ? undefined : this.#handled;
  }

  async finish(): Promise<void> {
    await this.#handled;
    await this.#ask({ operation: 'finish-callbacks', arguments: {} }, 2);
  }

  /** Returns whether a stdout callback has handled the request. Each of its `steps` has the time of `plugin_timeout`. */
  async #ask(request: CallbackRequest, steps: number): Promise<boolean> {
    if (this.#hasStopped) return false;
    try {
      const report = await this.#worker.within(steps * this.project.settings.pluginTimeout, this.#worker.ask(request));
      this.#pass(report);
      return report.isShown;
    } catch (error) {
      this.#hasStopped = true;
      const reason = error instanceof BridgeError ? error.message : reasonOf(error);
      if (!this.project.options.signal.aborted)
        for (const plugin of this.plugins) this.project.warn(`${titleOf('callback', plugin)} has stopped: ${reason}`);
      return false;
    }
  }

  #pass({ output, problems }: CallbackReport): void {
    for (const printed of output) this.project.options.onEvent({ type: 'callback-output', ...printed });
    for (const problem of problems) {
      const what = `${titleOf('callback', problem)} ${problem.what}`;
      if (!this.#reported.has(what)) this.project.warn(`${what}: ${problem.reason}`);
      this.#reported.add(what);
    }
  }
}

/** Ansible's `context.CLIARGS`. Extra variables are left out, because they often hold secrets. */
function commandOptions({ options, settings, variables, tags }: Project): EncodedValue {
  const { checkMode, diffMode, limit } = variables.choices;
  return encode(
    Dict.from({
      args: [...(options.playbooks ?? [])],
      inventory: [...variables.inventorySources],
      subset: limit ?? null,
      check: checkMode,
      diff: diffMode,
      tags: [...tags.only],
      skip_tags: [...tags.skip],
      forks: settings.forks,
      verbosity: settings.verbosity,
      connection: settings.transport,
      timeout: settings.timeout,
      remote_user: settings.remoteUser ?? null,
      become: settings.become,
      become_method: settings.becomeMethod,
      become_user: settings.becomeUser,
      module_name: settings.moduleName,
      module_args: '',
      extra_vars: [],
    }),
  );
}
