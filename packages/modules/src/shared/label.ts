import type { LabelParts } from '@tsible/core/module';

const PARTS = ['user', 'role', 'type', 'range'] as const;

/** The value that asks for whatever the policy gives to the path. */
export const DEFAULT_PART = '_default';

/** The four parts of an SELinux context. Only the last may hold a colon. */
export function splitLabel(label: string): string[] {
  const [user = '', role = '', type = '', ...range] = label.split(':');
  return range.length === 0 ? [user, role, type] : [user, role, type, range.join(':')];
}

/** The wanted parts with `_default` filled in, and the context that they make of the current one. */
export function resolveLabel(
  wanted: LabelParts,
  current: string | undefined,
  byPolicy: string | undefined,
): { parts: LabelParts; after: string[] | undefined } {
  const defaults = byPolicy?.includes(':') ? splitLabel(byPolicy) : [];
  const values = PARTS.map((name, at) => (wanted[name] === DEFAULT_PART ? defaults[at] : wanted[name]));
  const [user, role, type, range] = values;
  const after = current === undefined ? undefined : splitLabel(current).map((part, at) => values[at] ?? part);
  return { parts: { user, role, type, range }, after };
}
