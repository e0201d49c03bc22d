import type { Group, Inventory } from '../../inventory/index.js';
import type { Effect } from '../../module/index.js';
import { asWritten, Dict, equals } from '../../values/index.js';
import type { Job } from '../task/job.js';
import type { Outcome, PendingEffect } from '../task/outcome.js';

/** Applies what a task did on one host. Under `run_once`, `owners` are all the hosts of the batch. */
export function commitEffects(
  { batch: { run, roster }, host, isReplayed }: Job,
  outcome: Outcome,
  owners: readonly string[],
): void {
  const { variables, inventory } = run.project;
  // Old facts must not pass for new ones in the cache.
  const addFacts = (name: string, facts: Dict): void =>
    isReplayed ? variables.store(name).addFacts(facts) : variables.addFacts(name, facts);
  for (const { effect, delegate } of owners.length > 1 ? withFactsJoined(outcome.effects) : outcome.effects) {
    const receivers = delegate === undefined ? owners : [delegate];
    switch (effect.kind) {
      case 'gathered-facts':
        for (const name of receivers) addFacts(name, effect.facts);
        break;
      case 'set-facts':
        for (const name of receivers) {
          if (effect.cacheable) addFacts(name, effect.facts);
          for (const [fact, value] of effect.facts) variables.store(name).runtime.set(fact, value);
        }
        break;
      case 'include-vars':
        for (const name of receivers) variables.store(name).include(effect.vars);
        break;
      case 'set-stats':
        for (const name of effect.perHost ? owners : ['_run']) run.stats.setCustom(name, effect.data, effect.aggregate);
        break;
      case 'add-host':
      case 'group-by':
        if (effect.kind === 'add-host' && !inventory.hosts.has(effect.name)) roster.add(effect.name);
        changeInventory(inventory, effect, host.name);
        run.inventoryEffects.push({ effect, host: host.name });
    }
  }
}

/** A loop over all hosts under `run_once` would otherwise set its fact on each host once for each item. */
function withFactsJoined(effects: readonly PendingEffect[]): PendingEffect[] {
  const joined: PendingEffect[] = [];
  let facts: Dict | undefined;
  for (const pending of effects) {
    const { effect, delegate } = pending;
    if (effect.kind !== 'set-facts' || effect.cacheable || delegate !== undefined) {
      facts = undefined;
      joined.push(pending);
    } else if (facts === undefined) {
      facts = new Dict(effect.facts);
      joined.push({ effect: { ...effect, facts }, delegate });
    } else for (const [name, value] of effect.facts) facts.set(name, value);
  }
  return joined;
}

export function changeInventory(inventory: Inventory, effect: Effect, hostName: string): void {
  if (effect.kind === 'add-host') {
    const isNew = !inventory.hosts.has(effect.name);
    const host = inventory.addHost(effect.name, isNew ? inventory.all : undefined);
    if (isNew) inventory.setVariables(host, Dict.from({ inventory_file: null, inventory_dir: null }));
    inventory.setVariables(host, effect.vars);
    for (const name of effect.groups) inventory.join(host, inventory.addGroup(name));
    inventory.reconcile([host]);
  } else if (effect.kind === 'group-by') {
    const host = inventory.host(hostName);
    if (host === undefined) return;
    const group = inventory.addGroup(effect.group);
    for (const name of effect.parents) inventory.addChild(inventory.addGroup(name), group);
    inventory.join(host, group);
    inventory.reconcile([host]);
  }
}

export function changesInventory(inventory: Inventory, effect: Effect, hostName: string): boolean {
  const isIn = (members: Iterable<Group> | undefined, name: string): boolean =>
    [...(members ?? [])].some((group) => group.name === name);
  if (effect.kind === 'group-by') {
    const parents = inventory.groups.get(effect.group)?.parents;
    return (
      !isIn(inventory.host(hostName)?.groups, effect.group) || !effect.parents.every((name) => isIn(parents, name))
    );
  }
  if (effect.kind !== 'add-host') return false;
  const host = inventory.hosts.get(effect.name);
  if (host === undefined || !effect.groups.every((name) => isIn(host.groups, name))) return true;
  return [...effect.vars].some(
    ([name, value]) => !host.vars.has(name) || !equals(asWritten(host.vars.get(name) ?? null), value),
  );
}
