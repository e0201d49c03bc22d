import { GATHERED } from '../ansible-syntax/index.js';
import { Dict, mergeValues, type Raw, type Value } from '../values/index.js';
import { namespaced, withoutRestricted } from './facts.js';

/** One host's facts and run-time variables. They persist across plays. */
export class HostStore {
  /** As modules return them, such as `ansible_hostname`. */
  facts = new Dict();
  /** From `include_vars`. */
  readonly included = new Dict<Raw>();
  /** From `set_fact` and `register`. */
  readonly runtime = new Dict<Raw>();
  #namespaced: Dict | undefined;
  #variables: Dict | undefined;

  constructor(private readonly mergeHashes: boolean) {}

  /** `ansible_facts`: the facts without their prefix. */
  get namespacedFacts(): Dict {
    this.#namespaced ??= namespaced(this.facts);
    return this.#namespaced;
  }

  /**
   * The facts that may be injected as variables. They are filtered here, so that a fact cache cannot inject restricted
   * names.
   */
  get factVariables(): Dict {
    this.#variables ??= withoutRestricted(new Dict([...this.facts].filter(([name]) => name !== GATHERED)));
    return this.#variables;
  }

  addFacts(facts: Iterable<readonly [Value, Value]>): void {
    this.facts = new Dict([...this.facts, ...facts]);
    [this.#namespaced, this.#variables] = [undefined, undefined];
  }

  clearFacts(): void {
    this.facts = new Dict();
    [this.#namespaced, this.#variables] = [undefined, undefined];
  }

  include(vars: Dict<Raw>): void {
    for (const [name, value] of vars)
      this.included.set(name, this.mergeHashes ? mergeValues(this.included.get(name), value) : value);
  }
}
