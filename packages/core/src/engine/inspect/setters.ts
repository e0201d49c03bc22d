import { type Definition, definitionsIn, positionOf } from '../../files/index.js';
import type { Leaf } from '../../playbook/index.js';
import { Dict, type Raw, withoutBuiltin, writtenText } from '../../values/index.js';

/** The short name of a task's module, as far as it is one of Ansible's own. */
export function actionOf({ action }: Leaf): string {
  return withoutBuiltin(writtenText(action));
}

/** A task's arguments as they are written; those that come from a template are not among them. */
export function writtenArguments({ args }: Leaf): Dict<Raw>[] {
  return args.filter((layer) => layer instanceof Dict);
}

export function argumentOf(leaf: Leaf, ...names: readonly string[]): Raw | undefined {
  return writtenArguments(leaf)
    .flatMap((layer) => names.map((name) => layer.get(name)))
    .findLast((value) => value !== undefined);
}

/** The definitions of a variable that hold only at or after one task. */
export function definitionsBy(leaf: Leaf, name: string): (Definition & { readonly level: string })[] {
  const { context, register, written } = leaf;
  const at = (level: string, sets: readonly (Dict<Raw> | undefined)[]) =>
    sets
      .flatMap((set) => (set === undefined ? [] : definitionsIn(set, name)))
      .map((definition) => ({ ...definition, level }));
  return [
    ...at("a role's parameters or `vars`", [context.role?.params, context.role?.entryVars]),
    ...at('`vars` of a task, block or include', [...context.vars, ...context.includeVars]),
    ...at('`set_fact`', actionOf(leaf) === 'set_fact' ? writtenArguments(leaf) : []).map((found) => ({
      ...found,
      position: found.position ?? leaf.position,
    })),
    ...(register === name ? [{ level: '`register`', value: null, position: positionOf(written, 'register') }] : []),
  ];
}
