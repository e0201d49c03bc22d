import type { PlannedChange } from '../../events/index.js';
import type { Authorship } from '../../host/index.js';

/** A net change, before its tasks and hosts are worked out. */
export type Difference = Pick<PlannedChange, 'kind' | 'name' | 'action' | 'fields'> &
  Partial<Pick<PlannedChange, 'diff' | 'diffOmitted' | 'checksum'>> & { readonly authorship: Authorship };

export type Fields = Readonly<Record<string, string | undefined>>;

/** The fields whose values differ. An undefined side stands for a subject that does not exist. */
export function differingFields(before: Fields = {}, after: Fields = {}): PlannedChange['fields'] {
  return Object.keys({ ...after, ...before }).flatMap((name) => {
    const [old, next] = [before[name], after[name]];
    if (old === next) return [];
    return { name, ...(old !== undefined && { before: old }), ...(next !== undefined && { after: next }) };
  });
}

export function actionOf(before: unknown, after: unknown): 'create' | 'update' | 'remove' {
  return before ? (after ? 'update' : 'remove') : 'create';
}
