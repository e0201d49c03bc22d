import { didYouMean, UsageError } from '@tsible/core/module';
import { isPlainObject } from './data.js';

/** A run-time check of a caller's value, since JavaScript callers have no type checker. */
export interface Shape {
  readonly expects: string;
  readonly isRequired?: boolean;
  /** `where` names the value, for shapes that throw their own error about a part of it. */
  holds(value: unknown, where: string): boolean;
}

/** Requires a shape for every field of a type, so that the checks stay in step with the type. */
export type Shapes<T> = { readonly [K in keyof T]-?: Shape };

const ofType = (type: string, expects: string): Shape => ({ expects, holds: (value) => typeof value === type });

export const shape = {
  any: { expects: 'anything', holds: () => true } satisfies Shape,
  text: ofType('string', 'text'),
  bytes: { expects: 'bytes', holds: ArrayBuffer.isView } satisfies Shape,
  flag: ofType('boolean', 'true or false'),
  function: ofType('function', 'a function'),
  object: { expects: 'a plain object', holds: isPlainObject } satisfies Shape,
  integer: (least: number): Shape => ({
    expects: `a whole number, ${least} or more`,
    holds: (value) => Number.isInteger(value) && Number(value) >= least,
  }),
  choice: (...choices: readonly unknown[]): Shape => ({
    expects: `one of ${choices.map(String).join(', ')}`,
    holds: (value) => choices.includes(value),
  }),
  required: (inner: Shape): Shape => ({ ...inner, isRequired: true }),
  either: (...shapes: readonly Shape[]): Shape => ({
    expects: shapes.map(({ expects }) => expects).join(', or '),
    holds: (value, where) => shapes.some((inner) => inner.holds(value, where)),
  }),
  list: (item: Shape): Shape => ({
    expects: `a list in which each is ${item.expects}`,
    holds: (value, where) => Array.isArray(value) && value.every((one, at) => item.holds(one, `${where}[${at}]`)),
  }),
  oneOrMore: (item: Shape): Shape => shape.either(item, { ...shape.list(item), expects: 'a list of these' }),
  record: (item: Shape): Shape => ({
    expects: `an object in which each value is ${item.expects}`,
    holds: (value, where) =>
      isObject(value) && Object.entries(value).every(([key, one]) => check(one, item, `${where}.${key}`)),
  }),
  /** Unknown fields are errors in a plain object, but allowed in a class instance. */
  fields: (fields: Readonly<Record<string, Shape>>): Shape => ({
    expects: 'an object',
    holds(value, where) {
      if (!isObject(value)) return false;
      const unknown = isPlainObject(value) ? Object.keys(value).find((key) => !Object.hasOwn(fields, key)) : undefined;
      if (unknown !== undefined)
        throw new UsageError('option-unknown', `${where} has no field '${unknown}'.`, {
          hint: didYouMean(unknown, Object.keys(fields)) ?? `Its fields are: ${Object.keys(fields).join(', ')}.`,
        });
      return Object.entries(fields).every(([key, field]) => check(value[key], field, `${where}.${key}`));
    },
  }),
};

/** The message never quotes the value, which may be a password. */
export function check(value: unknown, expected: Shape, where: string): true {
  if (value === undefined ? !expected.isRequired : expected.holds(value, where)) return true;
  if (value === undefined) throw new UsageError('option-missing', `${where} is required.`);
  throw new UsageError('option-invalid', `${where} must be ${expected.expects}.`);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
