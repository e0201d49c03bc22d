import type { Leaf } from '../../playbook/index.js';

export interface Named {
  readonly handler: Leaf;
  /** Its own name and, in a role, that name after the role's. */
  readonly names: readonly string[];
  readonly topics: readonly string[];
}

/** A play's handlers by name and by topic. A later list hides an earlier one; within a list, the first counts. */
export class HandlerIndex {
  readonly #places = new Map<Leaf, number>();
  readonly #byName = new Map<string, Leaf>();
  readonly #byTopic = new Map<string, Map<string, Leaf>>();

  get size(): number {
    return this.#places.size;
  }

  /** A handler that is added again keeps its place and its earlier names, so that no notification is lost. */
  add(list: readonly Named[]): void {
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

  /** The one handler of that name, and all that listen to it. Of two listeners with one name, only one counts. */
  find(notification: string): Leaf[] {
    const named = this.#byName.get(notification);
    return [...(named === undefined ? [] : [named]), ...(this.#byTopic.get(notification)?.values() ?? [])];
  }

  /** Of some handlers, the first in the order of definition whose place is at least `from` and below `to`. */
  firstOf(handlers: Iterable<Leaf>, from: number, to: number): { handler: Leaf; place: number } | undefined {
    let first: { handler: Leaf; place: number } | undefined;
    for (const handler of handlers) {
      const place = this.#places.get(handler) ?? to;
      if (place >= from && place < (first?.place ?? to)) first = { handler, place };
    }
    return first;
  }
}

/** A role that is used twice brings its handlers twice, so one without a name is known by where it is written. */
function identityOf({ names: [name], handler: { position } }: Named): string {
  return name === undefined ? `at ${position?.source.path}:${position?.offset}` : `named ${name}`;
}
