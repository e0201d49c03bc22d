import type { Leaf } from '../../playbook/index.js';

export interface NamedHandler {
  readonly handler: Leaf;
  /** The handler's name and, in a role, its `role : name` forms. */
  readonly names: readonly string[];
  readonly topics: readonly string[];
}

/**
 * A play's handlers by name and by `listen` topic. A later list overrides an earlier one. Within a list, the first
 * wins.
 */
export class HandlerIndex {
  readonly #places = new Map<Leaf, number>();
  readonly #byName = new Map<string, Leaf>();
  readonly #byTopic = new Map<string, Map<string, Leaf>>();

  get size(): number {
    return this.#places.size;
  }

  /** A handler that is added again keeps its place and its earlier names, so that no notification is lost. */
  add(list: readonly NamedHandler[]): void {
    for (const { handler } of list) this.#places.set(handler, this.#places.get(handler) ?? this.#places.size);
    for (const named of list.toReversed()) {
      for (const name of named.names) this.#byName.set(name, named.handler);
      for (const topic of named.topics) {
        const listeners = this.#byTopic.get(topic) ?? new Map<string, Leaf>();
        this.#byTopic.set(topic, listeners.set(identityOf(named), named.handler));
      }
    }
  }

  has(notification: string): boolean {
    return this.#byName.has(notification) || this.#byTopic.has(notification);
  }

  notifications(): string[] {
    return [...this.#byName.keys(), ...this.#byTopic.keys()];
  }

  /** The handler of that name, and all that listen to it. Listeners that share a name count once. */
  find(notification: string): Leaf[] {
    const named = this.#byName.get(notification);
    return [...(named === undefined ? [] : [named]), ...(this.#byTopic.get(notification)?.values() ?? [])];
  }

  /** The first of these handlers in order of definition, among those at positions `from` up to but excluding `to`. */
  firstOf(handlers: Iterable<Leaf>, from: number, to: number): { handler: Leaf; place: number } | undefined {
    let first: { handler: Leaf; place: number } | undefined;
    for (const handler of handlers) {
      const place = this.#places.get(handler) ?? to;
      if (place >= from && place < (first?.place ?? to)) first = { handler, place };
    }
    return first;
  }
}

/**
 * A role that is used twice adds its handlers twice, so an unnamed handler is identified by its position in the file.
 */
function identityOf({ names: [name], handler: { position } }: NamedHandler): string {
  return name === undefined ? `at ${position?.source.path}:${position?.offset}` : `named ${name}`;
}
