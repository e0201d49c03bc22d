import type { PlannedTask, UnknownCause } from '../../values/index.js';
import type { PlannedKind, PlannedStates } from './host-plan.js';

/** Who changes a file or another subject, for the report. */
export interface Authorship {
  readonly tasks: Set<PlannedTask>;
  /** The inventory's hosts whose tasks manage it. Several may lead to one machine. */
  readonly hosts: Set<string>;
  /** One of the tasks has `no_log` or `diff: false`. */
  isHidden: boolean;
  /** Set if one of the tasks has `no_log`. Holds the text of their loops' items. */
  secretWords?: readonly string[];
  /** False once a task with an unknown answer has changed it. */
  isCertain: boolean;
}

export function newAuthorship(): Authorship {
  return { tasks: new Set(), hosts: new Set(), isHidden: false, isCertain: true };
}

export interface PlannedSubject<Kind extends PlannedKind = PlannedKind> {
  readonly before: PlannedStates[Kind] | null;
  after: PlannedStates[Kind] | null;
  readonly authorship: Authorship;
}

const FIRST_PLACEHOLDER_ID = 2 ** 32;

/** The planned packages, services, accounts and settings of one machine, or the objects of all servers. */
export class Subjects {
  readonly #byKind: { readonly [Kind in PlannedKind]: Map<string, PlannedSubject<Kind>> } = {
    package: new Map(),
    service: new Map(),
    user: new Map(),
    group: new Map(),
    setting: new Map(),
    object: new Map(),
  };
  readonly #doubts = new Map<string, UnknownCause>();
  readonly #placeholders: string[] = [];

  of<Kind extends PlannedKind>(kind: Kind): Map<string, PlannedSubject<Kind>> {
    return this.#byKind[kind];
  }

  get hasAccounts(): boolean {
    return this.#byKind.user.size + this.#byKind.group.size > 0;
  }

  doubtOf(kind: PlannedKind, name: string): UnknownCause | undefined {
    return this.#doubts.get(`${kind} ${name}`);
  }

  makeUnknown(kind: PlannedKind, name: string, cause: UnknownCause): void {
    this.#doubts.set(`${kind} ${name}`, cause);
  }

  /** The last task that changed a subject with one of these names. */
  lastTaskOf(names: ReadonlySet<string>): PlannedTask | undefined {
    const found = Object.values(this.#byKind).flatMap((subjects) =>
      [...names].flatMap((name) => [...(subjects.get(name)?.authorship.tasks ?? [])]),
    );
    return found.at(-1);
  }

  /** The id of a planned account: null if it will be absent, and undefined if the real host decides. */
  idOf(kind: 'user' | 'group', name: string): number | null | undefined {
    const after = this.#byKind[kind].get(name)?.after;
    return after && ('uid' in after ? after.uid : after.gid);
  }

  /** The name that an id will have, given the name that it has on the real host. */
  nameOf(kind: 'user' | 'group', id: number, onHost: string | undefined): string | undefined {
    if (id >= FIRST_PLACEHOLDER_ID) return this.#placeholders[id - FIRST_PLACEHOLDER_ID];
    const planned = onHost === undefined ? null : this.idOf(kind, onHost);
    if (planned === undefined || planned === id) return onHost;
    return [...this.#byKind[kind].keys()].find((name) => this.idOf(kind, name) === id);
  }

  /** An id that no real account can have, for one that a package or a command may add. */
  placeholderId(name: string): number {
    if (!this.#placeholders.includes(name)) this.#placeholders.push(name);
    return FIRST_PLACEHOLDER_ID + this.#placeholders.indexOf(name);
  }
}
