import type { Signature } from '../../module/index.js';
import type { Leaf } from '../../playbook/index.js';
import { Dict, type Raw } from '../../values/index.js';
import type { Project } from './project.js';

/** A task's module, if its name is not a template and can be resolved without the bridge. */
export function moduleOf({ moduleFinder }: Project, leaf: Leaf): Signature | undefined {
  return leaf.kind === 'task' && typeof leaf.action === 'string' ? moduleFinder.known(leaf.action) : undefined;
}

/** The layers of a task's arguments that are written as mappings. A layer that is one template is left out. */
export function writtenArguments({ args }: Leaf): Dict<Raw>[] {
  return args.filter((layer) => layer instanceof Dict);
}

export function argumentOf(leaf: Leaf, ...names: readonly string[]): Raw | undefined {
  return writtenArguments(leaf)
    .flatMap((layer) => names.map((name) => layer.get(name)))
    .findLast((value) => value !== undefined);
}
