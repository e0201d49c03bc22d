import { Dict, mergeValues, type Raw, type Scope, ScopeView, toText, type Value } from '../values/index.js';

/** One source of variables. A `Dict` is one. */
export interface Layer {
  get(name: string): Raw | undefined;
  keys(): Iterable<Value>;
}

type NameTest = (name: string) => boolean;

/** Layers searched from the strongest down. Nothing is copied, so making one for each host and task is cheap. */
export class LayeredScope implements Scope {
  constructor(
    /** Weakest first. */
    private readonly layers: readonly Layer[],
    private readonly mergeHashes: boolean,
  ) {}

  get(name: string): Raw | undefined {
    if (name === 'vars') return new ScopeView(this);
    for (let index = this.layers.length - 1; index >= 0; index--) {
      const value = this.layers[index]?.get(name);
      if (value !== undefined) return this.mergeHashes && value instanceof Dict ? this.#merged(name) : value;
    }
    return undefined;
  }

  names(isWanted?: NameTest): Iterable<string> {
    return withNamesOf(this.layers, new Set(), isWanted);
  }

  #merged(name: string): Raw {
    const values = this.layers.map((layer) => layer.get(name)).filter((value) => value !== undefined);
    return values.reduce((weaker, stronger) => mergeValues(weaker, stronger));
  }
}

/** A scope with a layer that outranks all others, such as a loop's item. It replaces, and never merges. */
export function withOverrides(base: Scope, layer: Layer): Scope {
  const scope: Scope = {
    get(name) {
      const value = name === 'vars' ? new ScopeView(scope) : layer.get(name);
      return value === undefined ? base.get(name) : value;
    },
    names: (isWanted) => withNamesOf([layer], new Set(base.names(isWanted)), isWanted),
  };
  return scope;
}

/** A scope with a layer that supplies only the variables that are otherwise undefined. */
export function withFallbacks(base: Scope, layer: Layer): Scope {
  const get = (name: string): Raw | undefined => {
    const fallback = layer.get(name);
    return fallback === undefined || base.get(name) !== undefined ? undefined : fallback;
  };
  return withOverrides(base, { get, keys: () => layer.keys() });
}

function withNamesOf(layers: readonly Layer[], names: Set<string>, isWanted: NameTest = () => true): Set<string> {
  for (const layer of layers) {
    for (const key of layer.keys()) {
      const name = toText(key);
      if (isWanted(name)) names.add(name);
    }
  }
  return names;
}
