import { type Definition, definitionsIn, positionOf } from '../../files/index.js';
import type { Leaf } from '../../playbook/index.js';
import type { Dict, Raw } from '../../values/index.js';
import type { Project } from '../project/project.js';
import { moduleOf, writtenArguments } from '../project/written-task.js';

/** The definitions of a variable that apply only at or after one task. */
export function definitionsBy(project: Project, leaf: Leaf, name: string): (Definition & { readonly level: string })[] {
  const { context, register, written } = leaf;
  const module = moduleOf(project, leaf);
  const setsOwnVariables = module?.setsVariables === 'arguments' && !module.changesInventory;
  const at = (level: string, sets: readonly (Dict<Raw> | undefined)[]) =>
    sets
      .flatMap((set) => (set === undefined ? [] : definitionsIn(set, name)))
      .map((definition) => ({ ...definition, level }));
  return [
    ...at("a role's parameters or `vars`", [context.role?.params, context.role?.entryVars]),
    ...at('`vars` of a task, block or include', [...context.vars, ...context.includeVars]),
    ...at('`set_fact`', setsOwnVariables ? writtenArguments(leaf) : []).map((found) => ({
      ...found,
      position: found.position ?? leaf.position,
    })),
    ...(register === name ? [{ level: '`register`', value: null, position: positionOf(written, 'register') }] : []),
  ];
}
