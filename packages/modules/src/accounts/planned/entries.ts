import type { PlannedStates } from '@tsible/core/module';

export type User = PlannedStates['user'];
export type Group = PlannedStates['group'];
export type Shadow = NonNullable<User['shadow']>;

/** The fields of one line of an account file. The first is the name. */
export type Fields = readonly string[];

export function userFields(name: string, { uid, gid, comment, home, shell }: User, old?: Fields): Fields {
  return [name, old?.[1] ?? 'x', String(uid), String(gid), comment, home, shell];
}

export function groupFields(name: string, { gid, members }: Group, old?: Fields): Fields {
  return [name, old?.[1] ?? 'x', String(gid), members.join(',')];
}

/** A plan does not keep the day on which the password was last set. */
export function shadowFields(name: string, { hash, min, max, warn, inactive, expires }: Shadow, old?: Fields): Fields {
  const ages = [min, max, warn, inactive, expires].map((days) => (days < 0 ? '' : String(days)));
  return [name, hash, old?.[2] ?? '', ...ages, ''];
}

export function groupShadowFields(name: string, { members }: Group, old?: Fields): Fields {
  return [name, old?.[1] ?? '!', old?.[2] ?? '', members.join(',')];
}
