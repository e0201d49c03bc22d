import { withoutBuiltin } from '../../../ansible-syntax/index.js';
import { type Bridge, BridgeError, type DedicatedWorker, type Entity, installAdvice } from '../../../bridge/index.js';
import type { Settings } from '../../../config/index.js';
import { ParseError, TsibleError } from '../../../errors/index.js';
import type { Loader } from '../../../files/index.js';
import {
  type Group,
  type Inventory,
  type InventoryHost,
  LOCAL_NAMES,
  type VariableFolder,
  type VarsPlugin,
  type VarsStage,
} from '../../../inventory/index.js';
import { asWritten, Dict, decode, encode, type Raw } from '../../../values/index.js';
import type { FetchedVarsPlugins } from '../../../vars/index.js';
import {
  configuredPlugins,
  isAutomaticVarsPlugin,
  type NamedPlugin,
  type PluginFile,
  pluginsOf,
  refusalOf,
  titleOf,
} from './plugin-files.js';

interface Surroundings {
  readonly settings: Settings;
  readonly bridge: Bridge;
  readonly loader: Loader;
  warn(message: string): void;
  refuse(error: TsibleError): void;
}

interface LoadedPlugin extends VarsPlugin {
  readonly name: string;
  readonly path: string;
  /** By directory, and then by `keyOf`. */
  readonly answers: Map<string, Map<string, Dict<Raw> | TsibleError>>;
}

/** Runs vars plugins through the bridge. Variables are read synchronously, so the answers are fetched ahead. */
export class BridgedVarsPlugins implements FetchedVarsPlugins {
  readonly ordered: (LoadedPlugin | 'host_group_vars')[] = [];
  readonly #files: PluginFile[] = [];
  readonly #names = new Set<string>();
  #hasStarted = false;
  #worker: DedicatedWorker | undefined;
  #fetching: Promise<void> = Promise.resolve();
  /** The first error that was read. It is thrown again before each later task, so that no `rescue` can hide it. */
  #failure: TsibleError | undefined;

  constructor(private readonly surroundings: Surroundings) {}

  /** As in Ansible, plugins that need no enabling come first, then the enabled ones in the order of the setting. */
  async start(): Promise<void> {
    const { settings } = this.surroundings;
    this.#hasStarted = true;
    this.#files.push(...configuredPlugins('vars', settings));
    await this.#loadAutomatic(this.#files, ['inventory', 'task']);
    for (const name of settings.varsPlugins) {
      if (withoutBuiltin(name) === 'host_group_vars') this.ordered.push('host_group_vars');
      else await this.#load(this.#files.find((file) => file.name === name) ?? { name }, ['inventory', 'task']);
    }
  }

  /** A plugin that is found after the start misses the inventory stage. */
  async addOwner(directory: string): Promise<void> {
    const files = pluginsOf('vars', directory);
    this.#files.push(...files);
    if (this.#hasStarted) await this.#loadAutomatic(files, ['task']);
  }

  get isEmpty(): boolean {
    return this.#worker === undefined;
  }

  /** Makes the next `fetch` call the plugins again. */
  forget(): void {
    for (const plugin of this.#plugins) plugin.answers.clear();
  }

  checkNotFailed(): void {
    if (this.#failure !== undefined) throw this.#failure;
  }

  /** Fetches what is still missing for the inventory, and for `host`, which may be a delegate that it lacks. */
  async fetch(inventory: Inventory, directories: readonly string[], host?: InventoryHost): Promise<void> {
    this.checkNotFailed();
    const inTurn = (owners: () => (InventoryHost | Group)[]): Promise<void> => {
      this.#fetching = this.#fetching.then(() => this.#fetchMissing(inventory, directories, owners()));
      return this.#fetching;
    };
    await inventory.cached(`vars plugins ${this.ordered.length} ${directories.join('\0')}`, () =>
      inTurn(() => [...inventory.groups.values(), ...inventory.hosts.values(), ...implicitHosts(inventory)]),
    );
    if (host !== undefined && inventory.hosts.get(host.name) !== host)
      await inTurn(() => [...inventory.groupsOf(host), host]);
  }

  get #plugins(): LoadedPlugin[] {
    return this.ordered.filter((plugin) => plugin !== 'host_group_vars');
  }

  /** They are kept in front of the enabled plugins, in the order of their names. */
  async #loadAutomatic(files: readonly PluginFile[], stages: readonly VarsStage[]): Promise<void> {
    for (const file of files.filter(isAutomaticVarsPlugin)) await this.#load(file, stages);
    const names = this.#files
      .filter(isAutomaticVarsPlugin)
      .map(({ name }) => name)
      .sort();
    const rank = (plugin: LoadedPlugin | 'host_group_vars'): number =>
      plugin !== 'host_group_vars' && names.includes(plugin.name) ? names.indexOf(plugin.name) : names.length;
    this.ordered.sort((a, b) => rank(a) - rank(b));
  }

  async #load(named: NamedPlugin, allowed: readonly VarsStage[]): Promise<void> {
    const { bridge, settings, refuse } = this.surroundings;
    const { name } = named;
    if (this.#names.has(name)) return;
    this.#names.add(name);
    if (bridge.obstacle !== undefined) return refuse(refusalOf('vars', named, bridge.obstacle));
    this.#worker ??= bridge.dedicatedWorker();
    const given = { name, isEnabled: settings.varsPlugins.includes(name), timeout: settings.pluginTimeout };
    const printed: string[] = [];
    try {
      const { path, stages } = await this.#worker.within(
        given.timeout,
        this.#worker.ask({
          operation: 'load-vars-plugin',
          arguments: given,
          onMessage: ({ text }) => printed.push(text),
        }),
      );
      const plugin: LoadedPlugin = {
        name,
        path,
        stages: stages.filter((stage) => allowed.includes(stage)),
        answers: new Map(),
        of: (directory, folder, owner) => this.#read(plugin, directory, folder, owner),
      };
      this.ordered.push(plugin);
      this.#warnOfOutput(plugin, printed);
    } catch (error) {
      if (!(error instanceof BridgeError)) throw error;
      const message = `${titleOf('vars', named)} could not be loaded: ${error.message}`;
      refuse(new ParseError('vars-plugin-failed', message, name.includes('.') ? installAdvice(name) : {}));
    }
  }

  async #fetchMissing(
    inventory: Inventory,
    directories: readonly string[],
    owners: readonly (InventoryHost | Group)[],
  ): Promise<void> {
    for (const plugin of this.#plugins.filter(({ stages }) => stages.length > 0)) {
      for (const directory of directories) {
        const answers = plugin.answers.get(directory) ?? new Map<string, Dict<Raw> | TsibleError>();
        plugin.answers.set(directory, answers);
        const missing = owners.filter((owner) => !answers.has(keyOf(folderOf(owner), owner.name)));
        const entities = missing.map((owner) => entityOf(owner, inventory));
        const found = missing.length === 0 ? [] : await this.#ask(plugin, directory, entities);
        for (const [at, owner] of missing.entries())
          answers.set(keyOf(folderOf(owner), owner.name), found[at] ?? new Dict());
      }
    }
  }

  async #ask(plugin: LoadedPlugin, directory: string, entities: Entity[]): Promise<(Dict<Raw> | TsibleError)[]> {
    const { bridge, loader, settings } = this.surroundings;
    const failure = (reason: string): TsibleError =>
      new TsibleError('vars-plugin-failed', `${titleOf('vars', plugin)} failed${reason}`);
    const worker = this.#worker ?? bridge.dedicatedWorker();
    const given = { name: plugin.name, directory, entities, timeout: settings.pluginTimeout };
    const printed: string[] = [];
    const asked = worker.ask({ operation: 'vars', arguments: given, onMessage: ({ text }) => printed.push(text) });
    const answers = await worker
      .within(given.timeout * entities.length, asked)
      .catch((error: unknown) => Promise.reject(error instanceof BridgeError ? failure(`: ${error.message}`) : error));
    const found = answers.map((answer, at) => {
      if ('error' in answer) return failure(` for '${entities[at]?.name}': ${answer.error}`);
      const vars = decode(answer.vars, { trust: (data) => loader.trust(data) });
      return loader.asSecretVariables(vars instanceof Dict ? vars : new Dict(), plugin.path);
    });
    // Only now are the plugin's values known as secrets, and masked in the warning.
    this.#warnOfOutput(plugin, printed);
    return found;
  }

  #warnOfOutput(plugin: LoadedPlugin, printed: readonly string[]): void {
    for (const text of printed) this.surroundings.warn(`${titleOf('vars', plugin)} printed: ${text.trim()}`);
  }

  #read(plugin: LoadedPlugin, directory: string, folder: VariableFolder, name: string): Dict<Raw> {
    const answer =
      plugin.answers.get(directory)?.get(keyOf(folder, name)) ??
      new TsibleError('vars-plugin-failed', `${titleOf('vars', plugin)} has not yet been run for '${name}'.`);
    if (answer instanceof Dict) return answer;
    this.#failure ??= answer;
    throw answer;
  }
}

function keyOf(folder: VariableFolder, name: string): string {
  return `${folder}/${name}`;
}

function folderOf(owner: InventoryHost | Group): VariableFolder {
  return 'children' in owner ? 'group_vars' : 'host_vars';
}

function implicitHosts({ hosts }: Inventory): InventoryHost[] {
  if (LOCAL_NAMES.some((name) => hosts.has(name))) return [];
  return LOCAL_NAMES.map((name) => ({ name, vars: new Dict(), groups: new Set(), implicit: true }));
}

function entityOf(owner: InventoryHost | Group, inventory: Inventory): Entity {
  const groups = 'children' in owner ? [...owner.parents] : [inventory.all, ...inventory.groupsOf(owner)];
  return {
    name: owner.name,
    isHost: !('children' in owner),
    vars: encode(asWritten(owner.vars)),
    groups: groups.map(({ name }) => name),
  };
}
