import { didYouMean, type InstallAdvice, TemplateError } from '../errors/index.js';
import { type Filter, type Lookup, type Named, shortName } from './define.js';

/** The filters, tests and lookups that templates can use. */
export interface Plugins {
  readonly filters: PluginTable<Filter>;
  readonly tests: PluginTable<Filter>;
  readonly lookups: PluginTable<Lookup>;
}

/** Plugins of one kind, by short and by full name. Of two with one name, the later wins. */
export class PluginTable<P extends Named> {
  /** Supplies a plugin for a name that is not in the table. */
  fallback: ((name: string) => P) | undefined;
  readonly #byName = new Map<string, P>();

  constructor(
    readonly kind: string,
    readonly all: readonly P[],
  ) {
    for (const plugin of all) this.add(plugin);
  }

  with(more: readonly P[]): PluginTable<P> {
    return new PluginTable(this.kind, [...this.all, ...more]);
  }

  /** The plugin also becomes available to templates that are already compiled. */
  add(plugin: P): void {
    for (const name of namesOf(plugin)) this.#byName.set(name, plugin);
  }

  names(): Iterable<string> {
    return this.#byName.keys();
  }

  find(name: string): P | undefined {
    return this.#byName.get(name) ?? this.#byName.get(name.replace(/^ansible\.legacy\./, ''));
  }

  require(name: string): P {
    const plugin = this.find(name) ?? this.fallback?.(name);
    if (plugin === undefined) throw this.unknown(name);
    return plugin;
  }

  unknown(name: string, advice: InstallAdvice = {}): TemplateError {
    const hint = `${didYouMean(name, this.names()) ?? ''} ${advice.hint ?? ''}`.trim() || undefined;
    return new TemplateError(`unknown-${this.kind}`, `No ${this.kind} named '${name}'.`, { ...advice, hint });
  }
}

function namesOf({ name, aliases = [] }: Named): string[] {
  const collection = name.slice(0, -shortName(name).length);
  const full = [name, ...aliases.map((alias) => (alias.includes('.') ? alias : collection + alias))];
  return [...full.map(shortName), ...full];
}
