import type { HostPlan } from '@tsible/core/module';
import { records } from '../records.js';
import { type Fields, groupFields, groupShadowFields, shadowFields, userFields } from './entries.js';

export const ACCOUNT_KINDS = { passwd: 'user', shadow: 'user', group: 'group', gshadow: 'group' } as const;

export type AccountDatabase = keyof typeof ACCOUNT_KINDS;

/**
 * Lays the planned accounts over lines that getent printed. A changed entry keeps its place, and planned entries that
 * the text lacks go last, where the shadow tools add them. Without a plan, the text stays as it is.
 */
export function withPlanned(plan: HostPlan | undefined, database: AccountDatabase, text: string): string {
  if (plan === undefined || plan.all(ACCOUNT_KINDS[database]).size === 0) return text;
  const entries = overlay(plan, database, inOrderOfDatabase(records(text)));
  return entries.map((fields) => `${fields.join(':')}\n`).join('');
}

/** Says that the answer rests on this account, which an earlier task may have left unknown or may add. */
export function noteLookUp(plan: HostPlan | undefined, kind: 'user' | 'group', name: string, isFound: boolean): void {
  plan?.find(kind, name);
  if (!isFound) plan?.noteAbsent(kind, name);
}

/** The scripts print single entries first, and then the whole database, whose order decides between equal ids. */
function inOrderOfDatabase(entries: readonly Fields[]): Fields[] {
  const lastPlaces = new Map(entries.map((fields, at) => [fields.join(':'), at]));
  return entries.filter((fields, at) => lastPlaces.get(fields.join(':')) === at);
}

function overlay(plan: HostPlan, database: AccountDatabase, real: readonly Fields[]): Fields[] {
  switch (database) {
    case 'passwd':
      return merge(real, plan.all('user'), userFields);
    case 'shadow':
      return merge(real, plan.all('user'), (name, { shadow }, old) => (shadow ? shadowFields(name, shadow, old) : old));
    case 'group':
      return merge(real, plan.all('group'), groupFields);
    case 'gshadow':
      return merge(real, plan.all('group'), groupShadowFields);
  }
}

function merge<State>(
  real: readonly Fields[],
  planned: ReadonlyMap<string, State | null>,
  format: (name: string, state: State, old?: Fields) => Fields | undefined,
): Fields[] {
  const entryOf = (name: string, old?: Fields): Fields | undefined => {
    const state = planned.get(name);
    if (state === undefined) return old;
    return state === null ? undefined : format(name, state, old);
  };
  const listed = new Set(real.map(([name]) => name));
  return [
    ...real.map((fields) => entryOf(fields[0] ?? '', fields)),
    ...[...planned.keys()].filter((name) => !listed.has(name)).map((name) => entryOf(name)),
  ].filter((fields) => fields !== undefined);
}
