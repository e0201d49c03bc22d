// What the generators of steps share. Values come from small pools, so that steps often meet the same path or name.
import fc from 'fast-check';

/** The home of both login users. A case's files are in it. */
export const HOME = '/srv/case';

export const oneOf = fc.constantFrom;
export const flag = fc.boolean();
export const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
export const someOf = (values, maxLength = 2) => fc.uniqueArray(oneOf(...values), { minLength: 1, maxLength });

const OMITTED = Symbol('omitted');

/** A mapping with all the keys of `required`, and on average `expected` of those of `optional`. */
export function options(required, optional = {}, expected = 2) {
  const absence = Math.max(1, Math.round(Object.keys(optional).length / expected) - 1);
  const rare = Object.entries(optional).map(([key, value]) => [
    key,
    weighted([absence, fc.constant(OMITTED)], [1, value]),
  ]);
  return fc
    .record({ ...required, ...Object.fromEntries(rare) })
    .map((record) => Object.fromEntries(Object.entries(record).filter(([, value]) => value !== OMITTED)));
}

/** One task. Now and then an option is null or empty, as when a variable has no value. */
export function step(module, required, optional, expected) {
  const blank = weighted([11, fc.constant(undefined)], [1, fc.tuple(fc.nat(99), oneOf(null, ''))]);
  const check = weighted([5, fc.constant({})], [1, fc.constant({ check_mode: true })]);
  return fc.tuple(options(required, optional, expected), blank, check).map(([args, blanked, mode]) => {
    const keys = Object.keys(args);
    const replaced = blanked && keys.length > 0 ? { [keys[blanked[0] % keys.length]]: blanked[1] } : {};
    return { module, args: { ...args, ...replaced }, ...mode };
  });
}

export function linesOf(pool, maxLength = 6) {
  return fc.array(oneOf(...pool), { maxLength }).map((lines) => lines.map((line) => `${line}\n`).join(''));
}
