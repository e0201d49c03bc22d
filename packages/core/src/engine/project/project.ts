import { dirname, join, resolve } from 'node:path';
import { withoutBuiltin } from '../../ansible-syntax/index.js';
import { Bridge, readPythonInventory, sitePackagesRoots } from '../../bridge/index.js';
import { type Settings, settingByName, unsupportedSettings } from '../../config/index.js';
import { type Position, type TsibleError, withoutSourceLine } from '../../errors/index.js';
import { decryptVault, encryptVault, type Keyring, Loader, parseYamlData } from '../../files/index.js';
import { emptyInventory, type Inventory, readSources, resolveSource } from '../../inventory/index.js';
import { ModuleRegistry } from '../../module/index.js';
import {
  Collections,
  type LoadEnvironment,
  loadPlaybook,
  loadPlays,
  type Playbook,
  type TagSelection,
} from '../../playbook/index.js';
import { builtinPlugins, createTemplar, type Plugins, type Templar } from '../../template/index.js';
import { Dict, Expression, type Raw, type Value } from '../../values/index.js';
import { openFactCache, scopeAt, searchPathOf, Variables } from '../../vars/index.js';
import { loadExtraVars } from './extra-vars.js';
import { HostSelection } from './host-selection.js';
import type { OwnPlugins, ProjectOptions } from './options.js';
import { CallbackChoices } from './plugins/callback-choice.js';
import { BridgedFactCache } from './plugins/fact-cache.js';
import { HostPlugins } from './plugins/host-plugins.js';
import { ModuleFinder } from './plugins/modules.js';
import { PythonTemplatePlugins } from './plugins/template-plugins.js';
import { BridgedVarsPlugins } from './plugins/vars-plugins.js';
import { SliceHosts } from './slice-hosts.js';
import { openKeyring } from './vault.js';

/** Reads the passwords, extra variables and inventory that every command starts from. */
export async function openProject(options: ProjectOptions): Promise<Project> {
  const project = new Project(options, await openKeyring(options));
  await project.addConfiguredPlugins();
  await project.readInventory();
  if (options.flushCache) {
    for (const host of ['localhost', ...project.inventory.hosts.keys()]) project.variables.clearFacts(host);
  }
  return project;
}

/** A project with the playbooks to run. */
export interface Loaded {
  readonly project: Project;
  readonly playbooks: readonly Playbook[];
}

/** A user's files and settings, loaded. It connects to nothing. */
export class Project {
  readonly settings: Settings;
  readonly modules: ModuleRegistry;
  /** Filters, tests and lookups. As with `modules`, `add` registers more. */
  readonly plugins: Plugins = builtinPlugins();
  readonly bridge: Bridge;
  readonly moduleFinder: ModuleFinder;
  readonly loader: Loader;
  readonly templar: Templar;
  readonly variables: Variables;
  readonly tags: TagSelection;
  /** Set under `--slice`. */
  readonly sliceHosts: SliceHosts | undefined;
  readonly selection: HostSelection = new HostSelection(this);
  readonly #sources: readonly (string | Dict<Raw>)[];
  readonly #warned = new Set<string>();
  readonly pythonPlugins: PythonTemplatePlugins;
  readonly varsPlugins: BridgedVarsPlugins;
  readonly hostPlugins: HostPlugins;
  readonly callbackChoices: CallbackChoices;
  /** Set if the fact cache is a Python plugin. */
  readonly bridgedFactCache: BridgedFactCache | undefined;
  #sitePackages: readonly string[] | undefined;
  readonly #pluginOwners = new Set<string>();

  constructor(
    readonly options: ProjectOptions,
    readonly keyring: Keyring,
  ) {
    const { cwd, env, settings, checkMode = false, diffMode = false, limit } = options;
    const only = [...new Set([...settings.runTags, ...(options.tags ?? [])])];
    this.tags = {
      only: only.length > 0 ? only : ['all'],
      skip: [...new Set([...settings.skipTags, ...(options.skipTags ?? [])])],
    };
    this.settings = settings;
    this.sliceHosts = options.slice && new SliceHosts(options.slice, this.warn);
    this.modules = new ModuleRegistry(options.modules);
    this.#addPlugins(options.plugins);
    this.loader = new Loader({
      keyring,
      secrets: options.secrets,
      duplicateKeys: settings.duplicateKeys,
      warn: this.warn,
    });
    this.templar = this.#createTemplar();
    this.#sources = (options.inventory ?? settings.inventory).map((source) =>
      source instanceof Dict ? (this.loader.trust(source) as Dict<Raw>) : resolveSource(source, cwd, env),
    );
    this.bridge = new Bridge({
      cwd,
      env,
      settings,
      signal: options.signal,
      secrets: keyring.secrets,
      warn: (message, isDeprecation) => this.warn(message, undefined, isDeprecation),
    });
    const surroundings = { settings, bridge: this.bridge, loader: this.loader, warn: this.warn, refuse: this.#refuse };
    this.varsPlugins = new BridgedVarsPlugins(surroundings);
    this.hostPlugins = new HostPlugins(this.bridge, this.#refuse);
    this.callbackChoices = new CallbackChoices(surroundings);
    this.bridgedFactCache = ['memory', 'jsonfile'].includes(withoutBuiltin(settings.factCaching))
      ? undefined
      : new BridgedFactCache(this.bridge, settings.factCaching, settings.pluginTimeout);
    options.atEnd(async () => {
      // A run that reaches its recap has already reported a failed write, and any other has an error of its own.
      await this.bridgedFactCache?.flush().catch(() => {});
      await this.bridge.close();
    });
    this.moduleFinder = new ModuleFinder(this.modules, this.bridge, settings, () => {
      if (options.willRun) this.bridge.startAhead();
    });
    this.pythonPlugins = new PythonTemplatePlugins(this.plugins, this.bridge, this.templar);
    this.variables = new Variables({
      controllerPython: () => this.bridge.python,
      env: options.env,
      settings,
      choices: {
        checkMode,
        isPlan: options.isPlan ?? false,
        diffMode: diffMode || settings.diffAlways,
        limit,
        tags: this.tags.only,
        skipTags: this.tags.skip,
      },
      extraVars: loadExtraVars(options, this.loader),
      inventory: emptyInventory(settings, this.warn),
      inventorySources: this.#sources.filter((source) => typeof source === 'string'),
      loader: this.loader,
      templar: this.templar,
      warn: this.warn,
      varsPlugins: this.varsPlugins,
      factCache: this.bridgedFactCache ?? openFactCache(settings, this.warn),
      otherSlices: this.sliceHosts,
    });
  }

  get inventory(): Inventory {
    return this.variables.inventory;
  }

  /** Emits each warning once for each position. */
  readonly warn = (message: string, position?: Position, isDeprecation = false): void => {
    const key = `${position?.source.path}:${position?.offset}:${message}`;
    if (this.#warned.has(key) || (isDeprecation && !this.settings.deprecationWarnings)) return;
    this.#warned.add(key);
    this.options.onEvent({ type: 'warning', message, isDeprecation, location: withoutSourceLine(position?.locate()) });
  };

  /** Without `usesCache`, an inventory plugin asks its provider again. */
  async readInventory({ usesCache = !this.options.flushCache } = {}): Promise<void> {
    const { cwd, env, signal, playbooks = [] } = this.options;
    const { variables } = this;
    variables.replaceInventory(emptyInventory(this.settings, this.warn));
    await readSources(this.#sources, {
      settings: this.settings,
      inventory: this.inventory,
      loader: this.loader,
      program: { cwd, env, signal },
      warn: this.warn,
      readWithAnsible: (path, earlier) =>
        readPythonInventory(this.bridge, path, earlier, { loader: this.loader, usesCache }),
      evaluate: async (code, host, sees) => {
        await variables.fetchFacts(host);
        if (sees.varsFiles) await variables.runVarsPlugins([], host);
        const without = { withoutVariableFiles: !sees.varsFiles, withoutExtraVars: !sees.extraVars };
        const scope = scopeAt({ sources: variables, directory: undefined, host, ...without });
        const context = { scope, searchPath: [cwd] };
        return code instanceof Expression ? this.templar.evaluate(code, context) : this.templar.render(code, context);
      },
    });
    for (const { vars } of [
      ...this.inventory.hosts.values(),
      ...this.inventory.groups.values(),
      { vars: variables.extraVars },
    ])
      this.options.secrets.addPasswordsIn(vars);
    await variables.fetchFacts();
    await variables.runVarsPlugins(playbooks.length > 0 ? [] : [this.settings.playbookDirectory ?? cwd]);
    this.sliceHosts?.assign(this.inventory);
  }

  /** `playbook` is a path, or the plays themselves. */
  async loadPlaybook(playbook: string | Value[], own: Partial<LoadEnvironment> = {}): Promise<Playbook> {
    const { cwd } = this.options;
    const environment = (directory: string): LoadEnvironment => ({ ...this.loadEnvironment(directory), ...own });
    if (typeof playbook === 'string') return loadPlaybook(playbook, environment(dirname(resolve(cwd, playbook))));
    const directory = this.settings.playbookDirectory ?? cwd;
    const entries = playbook.map((play) => this.loader.trust(play));
    const plays = await loadPlays(entries, directory, environment(directory));
    return { path: join(directory, '<playbook>'), plays };
  }

  /** Registers the plugins that are known before any playbook is read. */
  async addConfiguredPlugins(): Promise<void> {
    const { cwd, playbooks = [] } = this.options;
    unsupportedSettings(this.settings).forEach(this.#refuse);
    const folders = playbooks.map((path) => dirname(resolve(cwd, path)));
    for (const folder of [this.settings.playbookDirectory ?? [], folders].flat())
      await this.addPluginOwner(folder, 'playbook');
    this.hostPlugins.addConfigured(this.settings);
    this.callbackChoices.addConfigured();
    await this.pythonPlugins.addConfigured(this.settings);
    await this.varsPlugins.start();
    await this.bridgedFactCache?.open(this.#refuse);
  }

  /** Registers the plugins in the directory of a playbook or role: `library`, `filter_plugins` and their like. */
  async addPluginOwner(directory: string, kind: 'playbook' | 'role'): Promise<void> {
    if (this.#pluginOwners.has(directory)) return;
    this.#pluginOwners.add(directory);
    this.bridge.addOwner(directory, kind === 'playbook');
    this.hostPlugins.addOwner(directory);
    this.callbackChoices.addOwner(directory);
    await this.varsPlugins.addOwner(directory);
    this.moduleFinder.addOwner(directory);
    await this.pythonPlugins.addOwner(directory);
    this.#addPlugins(await this.options.pluginsOf(directory));
  }

  /** `directory` is that of the playbook, whose `collections` folder is searched first. */
  loadEnvironment(directory: string, requireModules = true): LoadEnvironment {
    const collections = new Collections(
      [join(directory, 'collections'), ...this.settings.collectionsPath],
      this.loader,
      this.settings,
      () => (this.#sitePackages ??= sitePackagesRoots(this.settings, this.options)),
    );
    return {
      cwd: this.options.cwd,
      processEnv: this.options.env,
      settings: this.settings,
      loader: this.loader,
      collections,
      modules: this.modules,
      requireModules,
      willRun: this.options.willRun,
      shippedRoles: this.options.shippedRoles ?? [],
      warn: this.warn,
      deprecated: (message, position) => this.warn(message, position, true),
      lookupNames: () => this.templar.lookupNames(),
      hasLookup: async (name) => (await this.pythonPlugins.faultOf('lookups', name)) === undefined,
      checkModule: (name, names, position) => this.moduleFinder.require(name, { names, collections, position }),
      addPluginOwner: (owner, kind) => this.addPluginOwner(owner, kind),
      renderStatic: async (raw, play, context) => {
        if (typeof raw === 'string') return raw;
        return this.templar.render(raw, {
          scope: await this.variables.scope({ play, context }),
          searchPath: searchPathOf(context, play.directory),
        });
      },
    };
  }

  readonly #refuse = (error: TsibleError): void => {
    if (this.options.onRefusal === undefined) throw error;
    this.options.onRefusal(error);
  };

  #addPlugins({ modules, filters, lookups }: OwnPlugins): void {
    for (const module of modules) this.modules.add(module);
    for (const filter of filters) this.plugins.filters.add(filter);
    for (const lookup of lookups) this.plugins.lookups.add(lookup);
  }

  #createTemplar(): Templar {
    const { cwd, env, signal, secrets } = this.options;
    return createTemplar(
      {
        cwd,
        env,
        signal,
        readFile: (path) => this.loader.read(path),
        parseYaml: parseYamlData,
        encrypt: encryptVault,
        decrypt(ciphertext, password) {
          const plain = decryptVault(ciphertext, password);
          for (const secret of [password, plain.toString()]) secrets.add(secret);
          return plain;
        },
        isInert: this.options.isInert ?? false,
        isPlan: this.options.isPlan ?? false,
        secrets,
        noteSecret: (text) => secrets.add(text),
        isProjectText: (text) => this.loader.isProjectText(text),
        matchHosts: (pattern) => this.selection.namesMatching(pattern),
        setting: (name) => settingByName(this.settings, name),
        warn: this.warn,
      },
      this.plugins,
    );
  }
}
