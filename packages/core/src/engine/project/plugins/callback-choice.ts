import { nativeCallbackOf } from '../../../ansible-syntax/index.js';
import type { Bridge, CallbackChoice } from '../../../bridge/index.js';
import type { Settings } from '../../../config/index.js';
import type { TsibleError } from '../../../errors/index.js';
import { configuredPlugins, type PluginFile, pluginsOf, refusalOf, titleOf } from './plugin-files.js';

interface Surroundings {
  readonly settings: Settings;
  readonly bridge: Bridge;
  warn(message: string): void;
  refuse(error: TsibleError): void;
}

/** Decides which callback plugins need the bridge, and says so if there is none. */
export class CallbackChoices {
  readonly #files: PluginFile[] = [];

  constructor(private readonly surroundings: Surroundings) {}

  /** A callback on the configured path is often an audit that the team relies on, so the run does not go without it. */
  addConfigured(): void {
    const { settings, bridge, refuse } = this.surroundings;
    for (const file of this.#add(configuredPlugins('callback', settings)))
      if (bridge.obstacle !== undefined) refuse(refusalOf('callback', file, bridge.obstacle));
  }

  /** A callback beside a playbook changes no host, and no setting can turn it off, so it gets only a warning. */
  addOwner(directory: string): void {
    const { bridge, warn } = this.surroundings;
    for (const file of this.#add(pluginsOf('callback', directory)))
      if (bridge.obstacle !== undefined) warn(`${titleOf('callback', file)} is not run. ${bridge.obstacle}`);
  }

  /** The plugins to run through the bridge, in Ansible's order. Without a bridge there are none. */
  bridged(): CallbackChoice[] {
    const { settings, bridge, warn } = this.surroundings;
    const { stdoutCallback, callbacks } = settings;
    const pathOf = (name: string): string | null => this.#files.find((file) => file.name === name)?.path ?? null;
    const isBridged = (name: string): boolean => nativeCallbackOf(name) === undefined || pathOf(name) !== null;
    const active = this.#files.filter((file) => this.#isActive(file)).map(({ name }) => name);
    const others = [...active.sort(), ...callbacks.filter(isBridged)].filter((name) => name !== stdoutCallback);
    const choices = [...new Set([...[stdoutCallback].filter(isBridged), ...others])].map((name) => ({
      name,
      path: pathOf(name),
      isEnabled: callbacks.includes(name),
      isStdout: name === stdoutCallback,
    }));
    if (choices.length === 0 || bridge.obstacle === undefined) return choices;
    for (const choice of choices.filter(({ name }) => !active.includes(name)))
      warn(`${titleOf('callback', choice)} is not run. ${bridge.obstacle}`);
    return [];
  }

  /** Returns the files that will run. */
  #add(files: readonly PluginFile[]): PluginFile[] {
    const plugins = files.filter(({ source }) => source.includes('CallbackModule'));
    this.#files.push(...plugins);
    return plugins.filter((file) => this.#isActive(file));
  }

  #isActive({ name, source }: PluginFile): boolean {
    const waits = /^\s*CALLBACK_NEEDS_(?:ENABLED|WHITELIST)\s*=\s*True\b/m.test(source);
    const isStdout = /^\s*CALLBACK_TYPE\s*=\s*['"]stdout['"]/m.test(source);
    return !isStdout && (!waits || this.surroundings.settings.callbacks.includes(name));
  }
}
