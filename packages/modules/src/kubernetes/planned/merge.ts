import { Dict, equals, type Value } from '@tsible/core/module';
import { dictAt, textAt, withField, withoutField } from '../fields.js';

const METADATA = [
  ['metadata', 'labels'],
  ['metadata', 'annotations'],
];

/**
 * The object after a merge patch. Undefined unless the patch changes only maps of text, since the server gives other
 * fields defaults and normal forms.
 */
export function mergedInto(object: Dict, patch: Dict): Dict | undefined {
  const maps = textAt(object, 'kind') === 'ConfigMap' ? [...METADATA, ['data']] : METADATA;
  if (!isPartOf(maps.reduce(withoutField, patch), object)) return undefined;
  let merged = object;
  for (const path of maps) {
    for (const [key, value] of dictAt(patch, ...path)) {
      if (typeof key !== 'string' || typeof value !== 'string') return undefined;
      merged = withField(merged, [...path, key], value);
    }
  }
  return merged;
}

function isPartOf(part: Value, whole: Value | undefined): boolean {
  if (!(part instanceof Dict && whole instanceof Dict)) return whole !== undefined && equals(part, whole);
  return [...part].every(([key, value]) => isPartOf(value, whole.get(key)));
}
