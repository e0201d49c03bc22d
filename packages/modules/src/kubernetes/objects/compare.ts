import { Dict, equals, type PlainObject } from '@tsible/core/module';
import { dictsAt, hideFields, textAt, valueAt } from '../fields.js';
import { isSecret, maskValues } from './secrets.js';

/** The server's bookkeeping, which moves without any change to the object. */
const BOOKKEEPING = ['resourceVersion', 'managedFields', 'generation', 'uid', 'creationTimestamp', 'selfLink'].map(
  (field) => `metadata.${field}`,
);

/** Controllers write `status` at any moment, so it counts only where the manifest has one. */
export function isSame(before: Dict, after: Dict, definition: Dict): boolean {
  const ignored = definition.has('status') ? BOOKKEEPING : [...BOOKKEEPING, 'status'];
  return equals(hideFields(before, ignored), hideFields(after, ignored));
}

/** Whether a server-side apply leaves its manager with the fields that it had. */
export function ownsTheSame(before: Dict, after: Dict, manager: string): boolean {
  const owned = (object: Dict) =>
    dictsAt(object, 'metadata', 'managedFields')
      .filter((entry) => textAt(entry, 'manager') === manager && textAt(entry, 'operation') === 'Apply')
      .map((entry) => valueAt(entry, 'fieldsV1') ?? null);
  return equals(owned(before), owned(after));
}

/** The fields that differ, without the values of a Secret. */
export function diffOf(label: string, before: Dict, after: Dict, hidden: readonly string[]): PlainObject {
  const side = (own: Dict, other: Dict, mask: string): Dict => {
    const fields = hideFields(differing(own, other), [...BOOKKEEPING, ...hidden]);
    return withoutEmptyMetadata(isSecret(own) ? maskValues(fields, mask) : fields);
  };
  return {
    before_header: label,
    after_header: label,
    before: side(before, after, '(old value hidden)'),
    after: side(after, before, '(new value hidden)'),
  };
}

function differing(own: Dict, other: Dict): Dict {
  const fields = new Dict();
  for (const [key, value] of own) {
    const counterpart = other.get(key);
    if (counterpart !== undefined && equals(value, counterpart)) continue;
    fields.set(key, value instanceof Dict && counterpart instanceof Dict ? differing(value, counterpart) : value);
  }
  return fields;
}

function withoutEmptyMetadata(fields: Dict): Dict {
  return equals(fields.get('metadata') ?? null, new Dict()) ? hideFields(fields, ['metadata']) : fields;
}
