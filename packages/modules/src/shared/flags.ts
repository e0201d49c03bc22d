import { ModuleError } from '@tsible/core/module';

/** Flags that the file system keeps by itself, and that `chattr` cannot clear. */
const AUTOMATIC = 'eEhINV';

const NAMES: Readonly<Record<string, string>> = {
  A: 'noatime',
  a: 'append',
  c: 'compressed',
  C: 'nocow',
  d: 'nodump',
  D: 'dirsync',
  e: 'extents',
  E: 'encrypted',
  h: 'blocksize',
  i: 'immutable',
  I: 'indexed',
  j: 'journalled',
  N: 'inline',
  s: 'zero',
  S: 'synchronous',
  t: 'notail',
  T: 'blockroot',
  u: 'undelete',
  X: 'compressedraw',
  Z: 'compresseddirty',
};

export function flagNames(flags: string): string[] {
  return [...flags].flatMap((flag) => NAMES[flag] ?? []);
}

/** The arguments of `chattr` that take a file from its `current` flags to those of the `attributes` option. */
export function flagChanges(wanted: string, current: string): string[] {
  const [, operator, letters] = /^([-+=]?)([a-zA-Z]*)$/.exec(wanted) ?? [];
  if (letters === undefined) {
    throw new ModuleError('attributes-invalid', `'${wanted}' is not a list of file attributes.`, {
      hint: "Write them as chattr does, such as '+i'.",
    });
  }
  const isUnwanted = (flag: string): boolean =>
    operator === '-' ? letters.includes(flag) : operator !== '+' && !`${letters}${AUTOMATIC}`.includes(flag);
  const added = operator === '-' ? [] : [...letters].filter((flag) => !current.includes(flag));
  return [...added.map((flag) => `+${flag}`), ...[...current].filter(isUnwanted).map((flag) => `-${flag}`)];
}
