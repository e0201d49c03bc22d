import type { arg } from '@tsible/core';
import { fromPlain, type Param, type Plain, param, UsageError, type Value, ValueError } from '@tsible/core/module';
import { engineData, publicData } from '../boundary/data.js';
import { type Shape, type Shapes, shape } from '../boundary/shapes.js';
import type { Json } from '../types/data.js';
import type { ParamSpec, ParamSpecs } from '../types/plugins.js';

const SCALARS = ['str', 'path', 'bool', 'int', 'float', 'dict', 'raw'] as const;

const SPEC: Shapes<ParamSpec> = {
  type: shape.choice(...SCALARS, 'list'),
  elements: shape.choice(...SCALARS),
  choices: shape.list(shape.text),
  required: shape.flag,
  default: shape.any,
  aliases: shape.list(shape.text),
  secret: shape.flag,
};

export const PARAM_SPEC: Shape = shape.fields(SPEC);

export const PLUGIN_NAME: Shape = shape.required({
  expects: 'a name of letters, digits and underscores, in parts joined by dots',
  holds: (value) => typeof value === 'string' && /^\w+(?:\.\w+)*$/.test(value),
});

/** A declared parameter, converted by the same code as those of the shipped modules. */
export function engineParam(spec: ParamSpec, where: string): Param<unknown> {
  const { type = 'str', elements = 'raw', choices, required = false, aliases = [], secret = false } = spec;
  if (spec.elements !== undefined && type !== 'list')
    throw new UsageError('option-invalid', `${where} has 'elements', which only the type 'list' can have.`);
  if (choices !== undefined && (type === 'list' ? (spec.elements ?? 'str') : type) !== 'str')
    throw new UsageError('option-invalid', `${where} has 'choices', which only 'str', or a list of it, can have.`);
  const scalar = (name: (typeof SCALARS)[number]): Param<unknown> =>
    choices === undefined ? (param[name] as () => Param<unknown>)() : param.choice(choices);
  const base = type === 'list' ? param.list(scalar(elements)) : scalar(type);
  try {
    const fallback =
      spec.default === undefined || spec.default === null
        ? spec.default
        : base.convert(engineData(spec.default, `${where}.default`));
    return { ...base, required, aliases, secret, default: fallback };
  } catch (error) {
    if (error instanceof ValueError)
      throw new UsageError('option-invalid', `${where}.default is invalid: ${error.message}.`);
    throw error;
  }
}

/** Like `engineParam`, for an argument of a filter or a lookup. */
export function engineArg(spec: ParamSpec, where: string): ReturnType<typeof arg.omittable<unknown>> {
  if (spec.aliases !== undefined || spec.secret !== undefined)
    throw new UsageError(
      'option-invalid',
      `${where} has 'aliases' or 'secret', which only a module's parameters can have.`,
    );
  const { type, required, convert, default: fallback } = engineParam(spec, where);
  return {
    expects: type,
    read: (value: Value) => ({ value: convert(value) }),
    fallback: required ? undefined : { value: fallback },
  };
}

export function mapSpecs<T>(
  specs: ParamSpecs = {},
  where: string,
  make: (spec: ParamSpec, where: string) => T,
): Record<string, T> {
  return Object.fromEntries(Object.entries(specs).map(([name, spec]) => [name, make(spec, `${where}.params.${name}`)]));
}

export function publicParam(value: unknown): Json {
  return publicData(fromPlain(value as Plain));
}

export function publicParams(values: Readonly<Record<string, unknown>>): Record<string, Json | undefined> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, value === undefined ? undefined : publicParam(value)]),
  );
}
