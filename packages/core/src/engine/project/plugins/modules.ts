import { join } from 'node:path';
import { type AnswerOf, type Bridge, BridgeError, installAdvice, type Operations } from '../../../bridge/index.js';
import type { Settings } from '../../../config/index.js';
import { type InstallAdvice, ParseError, type Position } from '../../../errors/index.js';
import { readBytes } from '../../../files/index.js';
import {
  type Module,
  type ModuleRegistry,
  needsAnsible,
  programModule,
  type Signature,
} from '../../../module/index.js';
import { type Collections, unknownModule } from '../../../playbook/index.js';
import { type Dict, toText } from '../../../values/index.js';
import { pluginFiles, withSubfolders } from './folders.js';

/** A module or action plugin that runs through the bridge. Ansible validates its arguments. */
export interface BridgedModule extends Signature {
  readonly isBridged: true;
}

export type AnyModule = Module | BridgedModule;

/** Where to search for a task's module. */
export interface Search {
  /** The task's `collections` keyword. */
  readonly names: readonly string[];
  readonly collections: Collections;
  readonly position: Position | undefined;
}

/** Resolves a module name: in the project's own directories, among the native modules, or through the bridge. */
export class ModuleFinder {
  readonly #files = new Map<string, string>();
  readonly #actions = new Set<string>();
  readonly #own = new Map<string, AnyModule>();
  readonly #answers = new Map<string, Promise<unknown>>();
  #configured: ReadonlyMap<string, string> | undefined;

  constructor(
    private readonly native: ModuleRegistry,
    private readonly bridge: Bridge,
    private readonly settings: Settings,
    /** Called for each task that will need Python. */
    private readonly onBridged: () => void,
  ) {
    for (const folder of withSubfolders(settings.actionPluginPath)) this.#addActions(folder);
  }

  /**
   * Adds the modules of a playbook's or role's directory. The first directory with a name wins, also over the `library`
   * setting.
   */
  addOwner(directory: string): void {
    for (const [name, path] of pluginFiles(join(directory, 'library'), this.settings))
      if (!this.#files.has(name)) this.#files.set(name, path);
    this.#addActions(join(directory, 'action_plugins'));
  }

  /** Resolves the module, or fails with a hint about what to install. */
  async require(written: string, search: Search): Promise<AnyModule> {
    const name = this.#qualified(written, search);
    const known = this.known(name);
    if (known !== undefined && !('isBridged' in known) && !this.#isForced(known)) return known;
    try {
      const found = await this.#route(known?.name ?? name, known === undefined ? search.names : []);
      if (!found.isFound) throw this.#unknown(written, search, installAdvice(found.name));
      const module = known ?? this.#exactly(found.name);
      if (module !== undefined && !('isBridged' in module) && !this.#isForced(module)) return module;
      this.onBridged();
      return module === undefined ? bridged(found.name) : { ...module, isBridged: true };
    } catch (error) {
      if (!(error instanceof BridgeError)) throw error;
      const advice =
        error.kind === 'unsupported' ? installAdvice(known?.name ?? name, error.message) : { hint: error.message };
      if (known === undefined) throw this.#unknown(written, search, advice);
      const message = `The module '${written}' has to run through Ansible, which is not available.`;
      throw new ParseError('module-unknown', message, { position: search.position, ...advice });
    }
  }

  /** Resolves a name without starting Python. */
  known(name: string): AnyModule | undefined {
    return this.#ownModule(name.replace(/^ansible\.legacy\./, '')) ?? this.native.find(name);
  }

  /** As `known`, for a task whose `collections` keyword may give a short name another meaning. */
  knownTo(written: string, search: Search): AnyModule | undefined {
    return this.known(this.#qualified(written, search));
  }

  /** Returns Ansible's module if the task uses an option that the native one lacks, and the bridge is available. */
  async forArguments(module: AnyModule, args: Dict): Promise<AnyModule> {
    const { unimplemented } = module;
    const lacksOption = args.keys().some((key) => unimplemented?.includes(toText(key)));
    return (lacksOption && (await this.counterpartOf(module))) || module;
  }

  /** Ansible's module of the same name, if the bridge is installed and has one. */
  async counterpartOf(module: AnyModule): Promise<BridgedModule | undefined> {
    if (module.controllerOnly) return undefined;
    const found = await this.#route(module.name, []).catch((error: unknown) =>
      error instanceof BridgeError ? undefined : Promise.reject(error),
    );
    return found?.isFound ? { ...module, isBridged: true } : undefined;
  }

  /** The keys of `module_defaults` that Ansible would apply to a module of its own. */
  defaultsKeys({ name }: BridgedModule, keys: readonly string[]): Promise<readonly string[]> {
    return this.#ask('defaults', { name, keys });
  }

  /** A short name is first looked up in the collections that the task lists. */
  #qualified(name: string, { names, collections }: Search): string {
    if (name.includes('.')) return name;
    const candidates = names.map((collection) => `${collection}.${name}`);
    return candidates.find((full) => this.#exactly(full) !== undefined || collections.hasModule(full)) ?? name;
  }

  #exactly(full: string): Module | undefined {
    const module = this.native.find(full);
    return module?.name === full || module?.aliases?.includes(full) ? module : undefined;
  }

  #ownModule(name: string): AnyModule | undefined {
    if (this.#actions.has(name)) return bridged(name);
    this.#configured ??= new Map(
      withSubfolders(this.settings.modulePath)
        .flatMap((folder) => pluginFiles(folder, this.settings))
        .reverse(),
    );
    const path = this.#files.get(name) ?? this.#configured.get(name);
    if (path === undefined) return undefined;
    if (!this.#own.has(path)) {
      const content = readBytes(path);
      this.#own.set(path, needsAnsible(content) ? bridged(name) : programModule(name, content));
    }
    return this.#own.get(path);
  }

  /**
   * Whether the settings send a native module through the bridge. A controller-only module such as `set_fact` never is.
   */
  #isForced({ name, controllerOnly }: AnyModule): boolean {
    return !controllerOnly && this.settings.bridgeModules.some((forced) => this.known(forced)?.name === name);
  }

  #addActions(folder: string): void {
    for (const [name] of pluginFiles(folder, 'python')) this.#actions.add(name);
  }

  async #route(name: string, collections: readonly string[]): Promise<AnswerOf<'module'>> {
    const routes = collections.length === 0 || name.includes('.') ? this.bridge.staticRoutes : null;
    const resolved = routes && (this.#ownModule(name) === undefined ? routes.resolve(name) : name);
    return resolved ? { isFound: true, name: resolved } : this.#ask('module', { name, collections });
  }

  #ask<O extends 'module' | 'defaults'>(operation: O, given: Operations[O]['arguments']): Promise<AnswerOf<O>> {
    const key = JSON.stringify([operation, given, this.#files.size + this.#actions.size]);
    if (!this.#answers.has(key)) this.#answers.set(key, this.bridge.resolve({ operation, arguments: given }));
    return this.#answers.get(key) as Promise<AnswerOf<O>>;
  }

  #unknown(name: string, { position }: Search, advice: InstallAdvice): ParseError {
    return unknownModule(name, position, [...this.native.names(), ...this.#files.keys(), ...this.#actions], advice);
  }
}

function bridged(name: string): BridgedModule {
  return { name, checkMode: true, params: {}, isBridged: true };
}
