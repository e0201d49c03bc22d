// A finished task stays finished only while what it read on the controller is unchanged. So each task's inputs are
// recorded as digests, and a resume compares them. Definitions are compared, not rendered values, so no lookup runs.
import { existsSync } from 'node:fs';
import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Leaf } from '../../playbook/index.js';
import { globFiles, type RenderContext } from '../../template/index.js';
import { asWritten, Dict, LazyDict, type Raw, repr, type Scope, ScopeView, toText } from '../../values/index.js';
import { CONNECTION_VARIABLES } from '../task/connection-variables.js';
import type { TaskRuntime } from '../task/runtime.js';
import type { Inputs } from './entries.js';
import { contentOf } from './file-content.js';
import type { StepNames } from './steps.js';

type InputKind = 'variable' | 'hostvars' | 'failed' | 'names' | 'keywords' | 'file' | 'missing' | 'glob' | 'env';

const ABSENT = '';
/** The digest of a value that an earlier task produced. The journal restores those, so they cannot differ. */
const FROM_THE_RUN = 'run';

/** These variables affect how the run is carried out, not what it does to a host. */
const NOT_COMPARED = new Set([
  ...CONNECTION_VARIABLES.filter((name) => !/_(?:host|user|connection)$/.test(name)),
  'ansible_check_mode',
  'ansible_config_file',
  'ansible_diff_mode',
  'ansible_forks',
  'ansible_playbook_python',
  'ansible_verbosity',
  'role_uuid',
  'vars',
]);

/** One task on one host, with the variables that it has before its loop starts. */
export interface InputSource {
  readonly runtime: TaskRuntime;
  readonly leaf: Leaf;
  readonly host: InventoryHost;
  readonly scope: Scope;
}

export function variablesIn(inputs: Inputs = {}): string[] {
  return Object.keys(inputs).flatMap((key) => /^variable (.*)/s.exec(key)?.[1] ?? []);
}

/** What has changed about an input, for a message. */
export function describeChange(key: string): string {
  const [kind, name] = split(key);
  const descriptions: Record<InputKind, string> = {
    variable: `the variable '${name}' has changed`,
    hostvars: `'${name}' has changed in hostvars`,
    failed: `${name}, whose variables it lacked, is back in the run`,
    names: 'the list of variable names has changed',
    keywords: 'a keyword that it inherits has changed',
    file: `${name} has changed`,
    missing: `${name} has been added`,
    glob: `other files match ${name}`,
    env: `the environment variable ${name} has changed`,
  };
  return descriptions[kind];
}

/** A deleted file, such as a temporary one, is not a change: there is nothing new to deploy. */
export function hasChanged(key: string, before: string, now: string): boolean {
  return before !== now && !(split(key)[0] === 'file' && now === ABSENT);
}

function split(key: string): [InputKind, string] {
  const end = key.indexOf(' ');
  return [key.slice(0, end) as InputKind, key.slice(end + 1)];
}

/** Computes the digests of inputs. What is the same for every host is computed once for each task. */
export class InputDigests {
  readonly #ofValues = new WeakMap<object, string>();
  #shared: { readonly leaf: Leaf; readonly runtime: TaskRuntime; readonly digests: Map<string, string> } | undefined;

  constructor(private readonly names: StepNames) {}

  of(key: string, place: InputSource): string {
    const { runtime, leaf, host, scope } = place;
    const { options, variables } = runtime.project;
    const [kind, name] = split(key);
    switch (kind) {
      case 'variable':
        return this.#ofVariable(name, scope, host.name, runtime);
      case 'failed':
        return runtime.hasLeftRun(name) ? 'yes' : ABSENT;
      case 'missing':
        return existsSync(name) ? 'present' : ABSENT;
      case 'names':
        return this.#digest([...scope.names()].sort().join());
      case 'env':
        return this.#digest(JSON.stringify([options.env[name]]));
      case 'keywords':
        return this.#once(key, place, () => this.#digest(inheritedText(leaf)));
      case 'glob':
        return this.#once(key, place, () => this.#digest(globFiles(name, options.cwd).join('\n')));
      case 'file':
        return this.#once(key, place, () => {
          const content = contentOf(name);
          return content === undefined ? ABSENT : this.#digest(content);
        });
      case 'hostvars':
        return this.#once(key, place, () =>
          this.#ofAllHosts(name, variables.hostvars(runtime.play.directory), runtime),
        );
    }
  }

  #ofVariable(name: string, scope: Scope, host: string, runtime: TaskRuntime): string {
    const raw = scope.get(name);
    if (raw === undefined) return ABSENT;
    const store = runtime.project.variables.store(host);
    if (
      raw === store.namespacedFacts ||
      [store.runtime, store.facts, store.included].some((layer) => layer.get(name) === raw)
    )
      return FROM_THE_RUN;
    if (typeof raw !== 'object' || raw === null) return this.#digest(repr(raw));
    const digest = this.#ofValues.get(raw) ?? this.#digest(repr(asWritten(raw)));
    this.#ofValues.set(raw, digest);
    return digest;
  }

  #ofAllHosts(name: string, hostvars: Dict<Raw>, runtime: TaskRuntime): string {
    const ofHost = (host: string): string[] => {
      try {
        const view = hostvars.get(host);
        const digest = view instanceof ScopeView ? this.#ofVariable(name, view.scope, host, runtime) : ABSENT;
        return digest === ABSENT || digest === FROM_THE_RUN ? [] : [`${host} ${digest}`];
      } catch (error) {
        // The task cannot have read a host whose variables do not load.
        if (error instanceof TsibleError) return [];
        throw error;
      }
    };
    return this.#digest(hostvars.keys().map(toText).flatMap(ofHost).join());
  }

  #once(key: string, { leaf, runtime }: InputSource, compute: () => string): string {
    if (this.#shared?.leaf !== leaf || this.#shared.runtime !== runtime)
      this.#shared = { leaf, runtime, digests: new Map() };
    const digest = this.#shared.digests.get(key) ?? compute();
    this.#shared.digests.set(key, digest);
    return digest;
  }

  #digest(text: string): string {
    return this.names.digest(text).slice(0, 10);
  }
}

/** `become`, `environment` and the like are left out: they are what people add to a play to get past a failure. */
function inheritedText({ context: { when, moduleDefaults, keywords } }: Leaf): string {
  const conditions = when.map((condition) => (typeof condition === 'boolean' ? condition : condition.text));
  const nearest = [keywords.delegate_to, keywords.check_mode, keywords.become_user, keywords.notify];
  return repr(asWritten([conditions, [...moduleDefaults], nearest.map((values) => values?.[0] ?? null)]));
}

/** Calls `note` with the key of each input that is read through the context that it returns. */
export function watchInputs(context: RenderContext, runtime: TaskRuntime, note: (key: string) => void): RenderContext {
  const { scope } = context;
  const get = (name: string): Raw | undefined => {
    const raw = scope.get(name);
    if (name === 'hostvars' && raw instanceof Dict) return watchHostvars(raw, runtime, note);
    if (!NOT_COMPARED.has(name)) note(`variable ${name}`);
    return raw;
  };
  const names: Scope['names'] = (isWanted) => {
    note('names ');
    return scope.names(isWanted);
  };
  note('keywords ');
  return { ...context, scope: { get, names }, onRead: (kind, name) => note(`${kind} ${name}`) };
}

function watchHostvars(hostvars: Dict<Raw>, runtime: TaskRuntime, note: (key: string) => void): Dict<Raw> {
  const watch = (host: string, scope: Scope): Scope => ({
    names: () => scope.names(),
    get(name) {
      const raw = scope.get(name);
      if (name === 'hostvars' && raw instanceof Dict) return watchHostvars(raw, runtime, note);
      if (!NOT_COMPARED.has(name)) note(`hostvars ${name}`);
      const isLacking = raw === undefined || (name === 'ansible_facts' && raw instanceof Dict && raw.size === 0);
      if (isLacking && runtime.hasLeftRun(host)) note(`failed ${host}`);
      return raw;
    },
  });
  return new LazyDict<Raw>({
    has: (host) => hostvars.has(host),
    keys: () => hostvars.keys(),
    get(host) {
      const view = hostvars.get(host);
      return view instanceof ScopeView ? new ScopeView(watch(toText(host), view.scope)) : view;
    },
  });
}
