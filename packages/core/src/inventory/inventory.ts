import { checkLimit, TsibleError } from '../errors/index.js';
import { mergeDefinitions } from '../files/index.js';
import { compareText, Dict, type Raw, type Value } from '../values/index.js';

export interface InventoryHost {
  readonly name: string;
  vars: Dict<Raw>;
  /** The groups that list it directly. */
  readonly groups: Set<Group>;
  /** The `localhost` that exists without being in the inventory. It is in no group, not even `all`. */
  readonly implicit: boolean;
}

export interface Group {
  readonly name: string;
  vars: Dict<Raw>;
  priority: number;
  readonly hosts: Set<InventoryHost>;
  readonly children: Set<Group>;
  readonly parents: Set<Group>;
}

export interface InventoryOptions {
  readonly mergeHashes: boolean;
  /** Applies `force_valid_group_names` to a new group's name. */
  groupName(name: string): string;
}

export const LOCAL_NAMES = ['localhost', '127.0.0.1', '::1'];

/** Hosts and groups. Plays change them, so what is derived from them is cached by `version`. */
export class Inventory {
  readonly hosts = new Map<string, InventoryHost>();
  readonly groups = new Map<string, Group>();
  readonly all: Group;
  readonly ungrouped: Group;
  version = 0;
  /**
   * Separate from `#cache`, since `group_by` may change one group between any two tasks while the others stay valid.
   */
  readonly #members = new Map<Group, readonly InventoryHost[]>();
  /** The groups added since the last `reconcile`. */
  readonly #newGroups: Group[] = [];
  #localhost: InventoryHost | undefined;
  #cache = { version: 0, values: new Map<string, unknown>() };

  constructor(private readonly options: InventoryOptions) {
    this.all = this.addGroup('all');
    this.ungrouped = this.addGroup('ungrouped');
    this.addChild(this.all, this.ungrouped);
  }

  addGroup(written: string): Group {
    const name = this.groups.has(written) ? written : this.options.groupName(written);
    const known = this.groups.get(name);
    if (known !== undefined) return known;
    const group: Group = {
      name,
      vars: new Dict(),
      priority: 1,
      hosts: new Set(),
      children: new Set(),
      parents: new Set(),
    };
    this.groups.set(name, group);
    this.#newGroups.push(group);
    this.version++;
    return group;
  }

  addHost(name: string, group?: Group): InventoryHost {
    const host = this.hosts.get(name) ?? { name, vars: new Dict<Raw>(), groups: new Set<Group>(), implicit: false };
    this.hosts.set(name, host);
    checkLimit('inventory size', this.hosts.size, 'The inventory');
    if (group !== undefined) this.join(host, group);
    this.version++;
    return host;
  }

  join(host: InventoryHost, group: Group): void {
    if (!group.hosts.has(host)) this.#forgetMembers(group);
    group.hosts.add(host);
    host.groups.add(group);
    this.version++;
  }

  addChild(parent: Group, child: Group): void {
    if (walk([parent], 'parents').has(child)) {
      throw new TsibleError(
        'group-cycle',
        `Making '${child.name}' a child of '${parent.name}' would put it inside itself.`,
      );
    }
    if (!parent.children.has(child)) this.#forgetMembers(parent);
    parent.children.add(child);
    child.parents.add(parent);
    this.version++;
  }

  /** Replaces the owner's dict rather than changing it, since templates may hold the old one. */
  setVariables(owner: InventoryHost | Group, vars: Iterable<readonly [Value, Raw]>): void {
    const added = vars instanceof Dict ? vars : new Dict<Raw>(vars);
    owner.vars = mergeDefinitions([owner.vars, added], this.options.mergeHashes);
    if ('priority' in owner && added.has('ansible_group_priority')) {
      owner.priority = Number(added.get('ansible_group_priority'));
      owner.vars.delete('ansible_group_priority');
    }
    this.version++;
  }

  /** Puts each group without a parent under `all`, and each host without a group in `ungrouped`. */
  reconcile(hosts: Iterable<InventoryHost> = this.hosts.values()): void {
    for (const group of this.#newGroups.splice(0)) {
      if (group !== this.all && group.parents.size === 0) this.addChild(this.all, group);
    }
    for (const host of hosts) {
      if ([...host.groups].some((group) => group !== this.all && group !== this.ungrouped)) {
        if (this.ungrouped.hosts.delete(host)) this.#forgetMembers(this.ungrouped);
        host.groups.delete(this.ungrouped);
      } else if (!host.implicit) {
        this.join(host, this.ungrouped);
      }
    }
    this.version++;
  }

  /** A host by its name. Any of localhost's names finds the inventory's own, or else the implicit one. */
  host(name: string): InventoryHost | undefined {
    const host = this.hosts.get(name);
    if (host !== undefined || !LOCAL_NAMES.includes(name)) return host;
    this.#localhost ??= LOCAL_NAMES.map((local) => this.hosts.get(local)).find(Boolean) ?? {
      name,
      vars: Dict.of<Raw>(['ansible_connection', 'local']),
      groups: new Set(),
      implicit: true,
    };
    return this.#localhost;
  }

  /** A group's own hosts, then those of its children, level by level. */
  members(group: Group): readonly InventoryHost[] {
    const known = this.#members.get(group);
    if (known !== undefined) return known;
    const found = new Set<InventoryHost>();
    for (const { hosts } of walk([group], 'children')) {
      for (const host of hosts) if (group !== this.all || !host.implicit) found.add(host);
    }
    const members = [...found];
    this.#members.set(group, members);
    return members;
  }

  /** A host's groups other than `all`, weakest first: by depth, then priority, then name. */
  groupsOf(host: InventoryHost): Group[] {
    return [...walk(host.groups, 'parents')]
      .filter((group) => group !== this.all)
      .sort((a, b) => this.#depth(a) - this.#depth(b) || a.priority - b.priority || compareText(a.name, b.name));
  }

  /** Computes a value once for each state of the inventory. */
  cached<T>(key: string, compute: () => T): T {
    if (this.#cache.version !== this.version) this.#cache = { version: this.version, values: new Map() };
    const { values } = this.#cache;
    if (!values.has(key)) values.set(key, compute());
    return values.get(key) as T;
  }

  #forgetMembers(group: Group): void {
    for (const holder of walk([group], 'parents')) this.#members.delete(holder);
  }

  #depth(group: Group): number {
    return this.cached(`depth ${group.name}`, () =>
      Math.max(0, ...Array.from(group.parents, (parent) => this.#depth(parent) + 1)),
    );
  }
}

/** The given groups and all that they lead to, nearest first. */
function walk(start: Iterable<Group>, direction: 'children' | 'parents'): Set<Group> {
  const reached = new Set(start);
  for (const group of reached) {
    for (const next of group[direction]) reached.add(next);
  }
  return reached;
}
