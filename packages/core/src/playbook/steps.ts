import { Dict, writtenText } from '../values/index.js';
import type { Leaf, Step } from './model.js';

/** The tasks in a tree of steps, in order. Listings leave out `rescue` and `always`. */
export function* leavesOf(steps: readonly Step[], { bodyOnly = false } = {}): Generator<Leaf> {
  for (const step of steps) {
    if (step.kind === 'block')
      yield* leavesOf(bodyOnly ? step.body : [...step.body, ...step.rescue, ...step.always], { bodyOnly });
    else if (step.kind === 'role') yield* leavesOf(step.body, { bodyOnly });
    else if (step.kind !== 'flush') yield step;
  }
}

/** A task's title in banners and listings. `name` is its own, rendered, or empty. */
export function titleOf(leaf: Leaf, name: string): string {
  if (leaf.kind === 'include' && leaf.of === 'role') {
    const args = leaf.args.find((layer) => layer instanceof Dict && layer.has('name'));
    return name || `${writtenText(leaf.action)} : ${args instanceof Dict ? writtenText(args.get('name') ?? '') : ''}`;
  }
  const own = name || writtenText(leaf.action);
  return leaf.context.role === undefined ? own : `${leaf.context.role.name} : ${own}`;
}
