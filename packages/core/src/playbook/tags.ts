import type { Leaf, Step } from './model.js';

export interface TagSelection {
  readonly only: readonly string[];
  readonly skip: readonly string[];
}

/** Whether `--tags` and `--skip-tags` let a task with these tags run. */
export function isSelected(own: readonly string[], { only, skip }: TagSelection): boolean {
  const tags = own.length === 0 ? ['untagged'] : own;
  const has = (tag: string): boolean => tags.includes(tag);
  const isTagged = tags.some((tag) => tag !== 'untagged');
  const wanted =
    has('always') ||
    only.some(has) ||
    (!has('never') && (only.includes('all') || (only.includes('tagged') && isTagged)));
  if (skip.includes('all')) return wanted && has('always') && !skip.includes('always');
  return wanted && !skip.some(has) && !(skip.includes('tagged') && isTagged);
}

/** The old dynamic `include` runs under any `--tags`, so that the tags inside it can be reached. */
export function isLeafSelected(leaf: Leaf, selection: TagSelection): boolean {
  const isLegacy = leaf.kind === 'include' && leaf.isLegacy;
  return isSelected(leaf.context.tags, isLegacy ? { ...selection, only: [...selection.only, 'all'] } : selection);
}

/** Whether the tags select any of the steps. A role always counts, since Ansible ends each with an implicit task. */
export function hasSelectedTask(steps: readonly Step[], selection: TagSelection): boolean {
  return steps.some((step) => {
    if (step.kind === 'block') return hasSelectedTask([...step.body, ...step.rescue, ...step.always], selection);
    return step.kind === 'role' || step.kind === 'flush' || step.context.isHandler || isLeafSelected(step, selection);
  });
}
