import { GATHERED } from '../ansible-syntax/index.js';
import type { Settings } from '../config/index.js';
import { placed, TsibleError } from '../errors/index.js';
import { type Loader, positionOf, type Warn } from '../files/index.js';
import {
  type Inventory,
  type InventoryHost,
  LOCAL_NAMES,
  sourceDirectories,
  VariableFiles,
  type VarsPlugins,
} from '../inventory/index.js';
import type { PlayHead } from '../playbook/index.js';
import type { Templar } from '../template/index.js';
import type { EnvironmentVariables } from '../text/index.js';
import {
  type Dict,
  LazyDict,
  type Raw,
  type Scope,
  ScopeView,
  Template,
  toText,
  writtenText,
} from '../values/index.js';
import type { FactCache } from './fact-cache.js';
import { HostStore } from './host-store.js';
import type { OtherSlices, Place, RunChoices, RunSources } from './place.js';
import { INVENTORY_PRECEDENCE, playbookRoots, scopeAt } from './precedence.js';
import type { LayeredScope } from './scope.js';
import { VarsFiles } from './vars-files.js';

/** Vars plugins whose answers take time. Variables are read synchronously, so the answers are fetched ahead. */
export interface FetchedVarsPlugins extends VarsPlugins {
  /** True if there is nothing to fetch. */
  readonly isEmpty: boolean;
  fetch(inventory: Inventory, directories: readonly string[], host?: InventoryHost): Promise<void>;
  forget(): void;
}

export interface VariablesOptions {
  readonly env: EnvironmentVariables;
  readonly varsPlugins: FetchedVarsPlugins;
  readonly settings: Settings;
  readonly choices: RunChoices;
  readonly extraVars: Dict<Raw>;
  readonly inventory: Inventory;
  readonly inventorySources: readonly string[];
  readonly loader: Loader;
  readonly templar: Templar;
  readonly factCache: FactCache | undefined;
  readonly warn: Warn;
  readonly otherSlices?: OtherSlices | undefined;
  readonly controllerPython?: RunSources['controllerPython'];
}

type Where = Omit<Place, 'sources' | 'directory' | 'varsFiles'> & { readonly play: PlayHead };

/** The variables of a run. */
export class Variables implements RunSources {
  readonly settings: Settings;
  readonly choices: RunChoices;
  readonly extraVars: Dict<Raw>;
  readonly inventorySources: readonly string[];
  readonly inventoryDirectories: readonly string[];
  inventory: Inventory;
  variableFiles: VariableFiles;
  readonly #stores = new Map<string, HostStore>();
  readonly #varsFiles: VarsFiles;

  constructor(private readonly options: VariablesOptions) {
    this.#varsFiles = new VarsFiles(options.loader, options.env);
    this.settings = options.settings;
    this.choices = options.choices;
    this.extraVars = options.extraVars;
    this.inventory = options.inventory;
    this.inventorySources = options.inventorySources;
    this.inventoryDirectories = sourceDirectories(options.inventorySources);
    this.variableFiles = new VariableFiles(options.loader, options.settings, options.varsPlugins);
    for (const name of options.settings.precedence)
      if (!INVENTORY_PRECEDENCE.some(({ key }) => key === name))
        options.warn(`The setting precedence has the unknown entry '${name}', which is ignored.`);
  }

  /** Switches to a reloaded inventory, and reloads `group_vars` and `host_vars`. */
  replaceInventory(inventory: Inventory): void {
    this.inventory = inventory;
    this.variableFiles = new VariableFiles(this.options.loader, this.settings, this.options.varsPlugins);
    this.options.varsPlugins.forget();
  }

  /** Runs the vars plugins for the inventory's directories and these. `place` does so by itself. */
  async runVarsPlugins(directories: readonly string[], host?: InventoryHost): Promise<void> {
    const { varsPlugins } = this.options;
    if (!varsPlugins.isEmpty)
      await varsPlugins.fetch(this.inventory, [...this.inventoryDirectories, ...directories], host);
  }

  /** Reads the inventory's hosts, and `host`, from a cache plugin. `place` does so by itself. */
  async fetchFacts(host?: InventoryHost): Promise<void> {
    const { inventory } = this;
    const { factCache } = this.options;
    if (factCache?.fetch === undefined) return;
    await inventory.cached('cached facts', () => factCache.fetch?.([...LOCAL_NAMES, ...inventory.hosts.keys()]));
    if (host !== undefined && !inventory.hosts.has(host.name)) await factCache.fetch([host.name]);
  }

  controllerPython(): string | undefined {
    return this.options.controllerPython?.();
  }

  store(host: string): HostStore {
    let store = this.#stores.get(host);
    if (store === undefined) {
      store = new HostStore(this.settings.hashBehaviour === 'merge');
      store.addFacts(this.options.factCache?.read(host) ?? []);
      this.#stores.set(host, store);
    }
    return store;
  }

  addFacts(host: string, facts: Dict): void {
    const store = this.store(host);
    store.addFacts(facts);
    if (!this.choices.isPlan) this.options.factCache?.write(host, store.facts);
  }

  clearFacts(host: string): void {
    if (this.choices.isPlan) {
      this.store(host).clearFacts();
      return;
    }
    this.options.factCache?.remove(host);
    this.#stores.get(host)?.clearFacts();
  }

  /** Each host's variables without those of any play. They render in that host's own scope. */
  hostvars(directory: string | undefined): Dict<Raw> {
    const find = (name: Raw) => (typeof name === 'string' ? this.inventory.host(name) : undefined);
    return new LazyDict<Raw>({
      has: (name) => find(name) !== undefined,
      keys: () => this.inventory.hosts.keys(),
      get: (name) => {
        const host = find(name);
        return host && new ScopeView(this.#watched(scopeAt({ sources: this, directory, host }), host));
      },
    });
  }

  async scope(where: Where): Promise<LayeredScope> {
    return scopeAt(await this.place(where));
  }

  async place(where: Where): Promise<Place> {
    const varsFiles: Dict<Raw>[] = [];
    const place = { sources: this, directory: where.play.directory, varsFiles, ...where };
    if (this.options.factCache?.fetch !== undefined) await this.fetchFacts(where.host);
    if (!this.options.varsPlugins.isEmpty)
      await this.runVarsPlugins([place.directory, ...playbookRoots(place)], where.host);
    for (const index of where.play.varsFiles.keys()) {
      const vars = await this.#varsFile(index, place);
      if (vars !== undefined) varsFiles.push(vars);
    }
    return place;
  }

  #watched(scope: Scope, host: InventoryHost): Scope {
    const { otherSlices } = this.options;
    if (otherSlices === undefined || otherSlices.has(host, this.inventory)) return scope;
    return {
      names: (isWanted) => scope.names(isWanted),
      get: (name) => {
        const value = scope.get(name);
        otherSlices.checkRead(
          name,
          name === 'ansible_facts' ? this.store(host.name).facts.size === 0 : value === undefined,
        );
        return value;
      },
    };
  }

  /**
   * An entry is a name or a list of alternatives. It is skipped while a variable in it is undefined, as facts are at
   * first.
   */
  async #varsFile(index: number, place: Place & { readonly play: PlayHead }): Promise<Dict<Raw> | undefined> {
    const { varsFiles, directory } = place.play;
    const entry = varsFiles[index] ?? null;
    const written: Raw[] = Array.isArray(entry) ? entry : [entry];
    const isTemplated = written.some((name) => name instanceof Template);
    try {
      const names = isTemplated
        ? await this.options.templar.render(written, { scope: scopeAt(place), searchPath: [directory] })
        : written.map(writtenText);
      return this.#varsFiles.read(directory, Array.isArray(names) ? names.flat().map(toText) : []);
    } catch (error) {
      const isSettled =
        place.host !== undefined && place.context !== undefined && this.store(place.host.name).facts.has(GATHERED);
      const fault = placed(error, positionOf(varsFiles, index) ?? positionOf(place.play.keywords, 'vars_files'));
      if (
        !(fault instanceof TsibleError) ||
        !['file-missing', 'undefined'].includes(fault.code) ||
        (fault.code === 'undefined' && isSettled)
      )
        throw fault;
      // Ansible 2.20 continues without the file (`flow/run-time-errors`). A templated name is reported only once there
      // is a host.
      if (fault.code === 'file-missing' && (!isTemplated || place.host !== undefined)) {
        this.options.warn(`${fault.message} This entry of vars_files is skipped. ${fault.hint}`, fault.position);
      }
      return undefined;
    }
  }
}
