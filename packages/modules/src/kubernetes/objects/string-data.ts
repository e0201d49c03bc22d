// The server moves a Secret's `stringData` into `data`, so no apply removes a key that is dropped from `stringData`.
import { type Dict, toText } from '@tsible/core/module';
import { dictAt, dictsAt, textAt, withField } from '../fields.js';
import { lastApplied } from './three-way.js';

/** The keys that the last apply gave as `stringData`, and that the manifest no longer has. `manager` is that of a server-side apply. */
export function droppedStringData(live: Dict | undefined, definition: Dict, manager?: string): string[] {
  if (live === undefined || textAt(definition, 'kind') !== 'Secret') return [];
  const given =
    manager === undefined ? dictAt(lastApplied(live), 'stringData').keys().map(toText) : appliedBy(live, manager);
  const isWanted = (key: string): boolean => ['data', 'stringData'].some((part) => dictAt(definition, part).has(key));
  return given.filter((key) => dictAt(live, 'data').has(key) && !isWanted(key));
}

/** Adds the removal of those keys to a merge patch. */
export function withRemovals(patch: Dict, keys: readonly string[]): Dict {
  return patch.get('data') === null
    ? patch
    : keys.reduce((edited, key) => withField(edited, ['data', key], null), patch);
}

/** A key that another manager has set too is theirs. */
function appliedBy(live: Dict, manager: string): string[] {
  const entries = dictsAt(live, 'metadata', 'managedFields');
  const isOurs = (entry: Dict): boolean =>
    textAt(entry, 'manager') === manager && textAt(entry, 'operation') === 'Apply';
  const keysOf = (entry: Dict, part: string): string[] =>
    dictAt(entry, 'fieldsV1', part)
      .keys()
      .map((field) => toText(field).replace(/^f:/, ''));
  const theirs = entries
    .filter((entry) => !isOurs(entry))
    .flatMap((entry) => [...keysOf(entry, 'f:data'), ...keysOf(entry, 'f:stringData')]);
  return entries
    .filter(isOurs)
    .flatMap((entry) => keysOf(entry, 'f:stringData'))
    .filter((key) => !theirs.includes(key));
}
