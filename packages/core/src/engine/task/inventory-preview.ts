import type { TaskInfo } from '../../events/index.js';
import type { Group, Inventory } from '../../inventory/index.js';
import type { Effect } from '../../module/index.js';
import { asWritten, Dict, equals, type Raw } from '../../values/index.js';

type InventoryEffect = Extract<Effect, { kind: 'add-host' | 'group-by' }>;

export function isInventoryEffect(effect: { readonly kind: string }): effect is InventoryEffect {
  return effect.kind === 'add-host' || effect.kind === 'group-by';
}

/** A host or a group: the groups that hold it directly, and its variables. */
interface Member {
  readonly groups: Set<string>;
  readonly vars: Dict<Raw>;
}

/**
 * Predicts `changed` for `add_host` and `group_by`. The real inventory changes only after the task has ended on all
 * hosts.
 */
export class InventoryPreview {
  readonly #hosts = new Map<string, Member>();
  readonly #groups = new Map<string, Member>();

  static readonly #ofTasks = new WeakMap<TaskInfo, InventoryPreview>();

  /** All hosts that run the task share one preview. */
  static of(task: TaskInfo, inventory: Inventory): InventoryPreview {
    const preview = InventoryPreview.#ofTasks.get(task) ?? new InventoryPreview(inventory);
    InventoryPreview.#ofTasks.set(task, preview);
    return preview;
  }

  constructor(private readonly inventory: Inventory) {}

  /** Records the effect. Returns whether it changes anything, given the effects recorded before it. */
  apply(effect: InventoryEffect, hostName: string): boolean {
    if (effect.kind === 'group-by') {
      const group = memberOf(this.#groups, effect.group, this.inventory.groups.get(effect.group)?.parents);
      const host = memberOf(this.#hosts, hostName, this.inventory.host(hostName)?.groups);
      return [update(group, effect.parents), update(host, [effect.group])].includes(true);
    }

    const known = this.inventory.hosts.get(effect.name);
    const isNew = known === undefined && !this.#hosts.has(effect.name);
    return update(memberOf(this.#hosts, effect.name, known?.groups, known?.vars), effect.groups, effect.vars) || isNew;
  }
}

function memberOf(members: Map<string, Member>, name: string, groups: Iterable<Group> = [], vars?: Dict<Raw>): Member {
  const member = members.get(name) ?? {
    groups: new Set(Array.from(groups, (group) => group.name)),
    vars: new Dict(vars),
  };
  members.set(name, member);
  return member;
}

function update(member: Member, groups: readonly string[], vars = new Dict()): boolean {
  const isChange =
    groups.some((name) => !member.groups.has(name)) ||
    [...vars].some(
      ([name, value]) => !member.vars.has(name) || !equals(asWritten(member.vars.get(name) ?? null), value),
    );
  for (const name of groups) member.groups.add(name);
  for (const [name, value] of vars) member.vars.set(name, value);
  return isChange;
}
