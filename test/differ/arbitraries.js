import fc from 'fast-check';

/** An arbitrary as it is; one of the items of a list; or else a constant. */
export function oneOf(choices) {
  if (choices instanceof fc.Arbitrary) return choices;
  return Array.isArray(choices) ? fc.noBias(fc.constantFrom(...choices)) : fc.constant(choices);
}

/** One of `[weight, choices]` pairs. */
export function weighted(...pairs) {
  return fc.oneof(...pairs.map(([weight, choices]) => ({ weight, arbitrary: oneOf(choices) })));
}

/** A mapping from `{ key: [percent, choices] }`, which has each key in that share of cases. */
export function someOf(table) {
  const entries = Object.entries(table).map(([key, [percent, choices]]) =>
    weighted([percent, oneOf(choices).map((value) => [[key, value]])], [100 - percent, fc.constant([])]),
  );
  return fc.tuple(...entries).map((present) => Object.fromEntries(present.flat()));
}

export function listOf(item, minLength, maxLength) {
  return fc.noBias(fc.array(item, { minLength, maxLength, size: 'max' }));
}
