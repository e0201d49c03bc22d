import type { Inventory } from '../../inventory/index.js';
import type { Effect } from '../../module/index.js';
import type { Leaf } from '../../playbook/index.js';
import {
  ComputedNumber,
  Dict,
  gaveText,
  isNumber,
  magnitude,
  type Raw,
  Template,
  type Value,
} from '../../values/index.js';
import { InventoryPreview } from '../task/inventory-preview.js';
import type { Job } from '../task/job.js';
import type { PendingEffect, TaskOutcome } from '../task/outcome.js';
import type { Batch } from './batch.js';

/** Applies a task's effects from one host. Under `run_once`, `owners` are all the hosts of the batch. */
export function commitEffects(
  { run, playHosts }: Batch,
  { host, leaf, isReplayed, isShared }: Job,
  outcome: TaskOutcome,
  owners: readonly string[],
): void {
  const { variables, inventory } = run.project;
  // Replayed facts are not written to the fact cache, where they would look newly gathered.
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
          for (const [fact, value] of effect.facts)
            variables.store(name).runtime.set(fact, storedFact(leaf, fact, value));
        }
        break;
      case 'include-vars':
        for (const name of receivers) variables.store(name).include(effect.vars);
        break;
      case 'set-stats':
        if (effect.perHost) for (const name of owners) run.stats.setCustom(name, effect.data, effect.aggregate);
        else run.stats.setForRun(effect.data, effect.aggregate, isShared);
        break;
      case 'add-host':
      case 'group-by':
        if (effect.kind === 'add-host' && new InventoryPreview(inventory).apply(effect, host.name))
          playHosts.add(effect.name, !inventory.hosts.has(effect.name));
        changeInventory(inventory, effect, host.name);
        run.inventoryEffects.push({ effect, host: host.name });
    }
  }
}

/**
 * Marks a number that Ansible 2.9 would have kept as text, because older playbooks use it as such
 * (`legacy/number-from-template-is-text`).
 */
export function storedFact({ args }: Leaf, name: Value, value: Value): Raw {
  if (!isNumber(value) || !Number.isFinite(Number(magnitude(value)))) return value;
  const written = args.map((layer) => (layer instanceof Dict ? layer.get(name) : undefined)).findLast(Boolean);
  return written instanceof Template && gaveText(written) ? new ComputedNumber(value, written.position) : value;
}

/** Merges a loop's `set_fact` items, so that only the last value of each fact is copied to other hosts or stored. */
export function withFactsJoined(effects: readonly PendingEffect[]): PendingEffect[] {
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
