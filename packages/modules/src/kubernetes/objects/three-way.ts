// Client-side apply: what the last apply set and this one does not is removed, and what others set is kept.
import { Dict, equals, toJson, toText, type Value } from '@tsible/core/module';
import { parseDocuments, textAt, valueAt, withField } from '../fields.js';

export const LAST_APPLIED = ['metadata', 'annotations', 'kubectl.kubernetes.io/last-applied-configuration'];

/** The lists whose items have an identity, and the fields that make it. Any other list is replaced whole. */
const MERGE_KEYS = new Map([
  ...['containers', 'initContainers', 'env', 'volumes', 'imagePullSecrets'].map((list) => [list, ['name']] as const),
  ['ports', ['port', 'containerPort', 'protocol']],
  ['volumeMounts', ['mountPath']],
  ['volumeDevices', ['devicePath']],
  ['hostAliases', ['ip']],
] as [string, readonly string[]][]);

export function withRecord(definition: Dict): Dict {
  return withField(definition, LAST_APPLIED, toJson(definition, { sortKeys: true, separators: [',', ':'] }));
}

export function lastApplied(live: Dict): Value | undefined {
  return parseDocuments(textAt(live, ...LAST_APPLIED) ?? '', 'The last applied configuration', true)[0];
}

/** A JSON merge patch. */
export function applyPatch(live: Dict, definition: Dict): Dict {
  const last = lastApplied(live);
  // The record that kubectl wrote of the same manifest differs in its spacing, which is no change.
  const isRecorded = last !== undefined && equals(last, definition);
  const desired = isRecorded
    ? withField(definition, LAST_APPLIED, textAt(live, ...LAST_APPLIED) ?? '')
    : withRecord(definition);
  return patchFor(last, desired, live);
}

/** A JSON merge patch that, like a strategic one, removes nothing and keeps the other items of a list. */
export function additivePatch(live: Dict, definition: Dict): Dict {
  return patchFor(undefined, definition, live);
}

/** A custom resource is created with the nulls of its manifest, and a patch would then delete them. */
export function keepingStoredNulls(patch: Dict, live: Value | undefined): Dict {
  const stored = (key: Value): Value | undefined => (live instanceof Dict ? live.get(key) : undefined);
  const entries = [...patch].filter(([key, value]) => value !== null || stored(key) !== null);
  return new Dict(
    entries.map(([key, value]) => [key, value instanceof Dict ? keepingStoredNulls(value, stored(key)) : value]),
  );
}

function patchFor(last: Value | undefined, desired: Dict, live: Value | undefined): Dict {
  const dropped = last instanceof Dict ? last.keys().filter((key) => !desired.has(key)) : [];
  return new Dict([
    ...dropped.map((key) => [key, removal(valueAt(last, toText(key)), toText(key))] as const),
    ...Array.from(desired, ([key, value]) => {
      const name = toText(key);
      return [key, entryFor(name, valueAt(last, name), value, valueAt(live, name))] as const;
    }),
  ]);
}

/** Others add labels and annotations of their own. */
function removal(last: Value | undefined, name: string): Value {
  return name === 'labels' || name === 'annotations' ? patchFor(last, new Dict(), undefined) : null;
}

function entryFor(name: string, last: Value | undefined, desired: Value, live: Value | undefined): Value {
  if (desired instanceof Dict) return patchFor(last, desired, live);
  const keys = MERGE_KEYS.get(name);
  if (keys === undefined || !Array.isArray(desired) || !Array.isArray(live)) return desired;
  const identity = (item: Value): string =>
    keys
      .map((key) => textAt(item, key) ?? '')
      .join('\n')
      .trim();
  if (desired.some((item) => identity(item) === '')) return desired;
  const twin = (list: Value | undefined, item: Value): Value | undefined =>
    Array.isArray(list) ? list.find((other) => identity(other) === identity(item)) : undefined;
  const ours = desired.map((item) => patched(twin(live, item), entryFor('', twin(last, item), item, twin(live, item))));
  return [...ours, ...live.filter((item) => twin(desired, item) === undefined && twin(last, item) === undefined)];
}

/** A merge patch replaces a list, so its items are patched here. */
function patched(target: Value | undefined, patch: Value): Value {
  if (!(patch instanceof Dict)) return patch;
  const result = new Dict(target instanceof Dict ? target : []);
  for (const [key, value] of patch) {
    if (value === null) result.delete(key);
    else result.set(key, patched(result.get(key), value));
  }
  return result;
}
