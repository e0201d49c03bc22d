import { didYouMean, ValueError } from '../errors/index.js';
import { type Dict, parseBoolean, type Raw, type Value } from '../values/index.js';
import { convert } from './convert.js';

/** One option of a module. `T` is what `run` receives. */
export interface Param<T> {
  readonly type: string;
  readonly required: boolean;
  readonly default: T | undefined;
  readonly aliases: readonly string[];
  readonly choices?: readonly string[];
  /** Its value is masked wherever the task's result is shown. */
  readonly secret: boolean;
  /**
   * If true, a null counts as not given. Otherwise it is converted: to an empty string, or to an error for any other
   * type.
   */
  readonly nullable: boolean;
  convert(value: Value): T;
}

interface Options<T> {
  readonly required?: boolean;
  readonly default?: T;
  readonly aliases?: readonly string[];
  readonly secret?: boolean;
  /** As in Ansible, this defaults to true only for an optional parameter with no default and no choices. */
  readonly nullable?: boolean;
}

type Declared<T, O> = Param<O extends { required: true } | { default: unknown } ? T : T | undefined>;

export type Params = Readonly<Record<string, Param<unknown>>>;
export type ParamValues<P extends Params> = { readonly [K in keyof P]: P[K] extends Param<infer T> ? T : never };

function declare<T, O extends Options<T>>(
  type: string,
  read: (value: Value) => T,
  options: O | undefined,
): Declared<T, O> {
  const {
    required = false,
    aliases = [],
    secret = false,
    default: fallback,
    nullable = !required && fallback === undefined,
  }: Options<T> = options ?? {};
  return { type, required, aliases, secret, nullable, default: fallback, convert: read } as Declared<T, O>;
}

function ofType<T>(type: string, read: (value: Value) => T) {
  return <const O extends Options<T> = object>(options?: O): Declared<T, O> => declare(type, read, options);
}

export const param = {
  str: ofType('str', convert.str),
  /** A path on the target: `~` and variables are expanded there. For the controller's files, use `str`. */
  path: ofType('path', convert.str),
  bool: ofType('bool', convert.bool),
  int: ofType('int', convert.int),
  float: ofType('float', convert.float),
  dict: ofType<Dict>('dict', convert.dict),
  /** Any value as it is, `null` included. */
  raw: ofType<Value>('raw', (value) => value),
  /** The argument as the playbook wrote it, for an action that evaluates it by itself. */
  unrendered: ofType<Raw>('unrendered', (value) => value),

  choice<const C extends string, const O extends Options<NoInfer<C>> = object>(
    choices: readonly C[],
    options?: O,
  ): Declared<C, O> {
    return { ...declare('str', (value) => choose(value, choices), options), choices, nullable: false };
  },

  list<E, const O extends Options<readonly NoInfer<Exclude<E, undefined>>[]> = object>(
    element: Param<E>,
    options?: O,
  ): Declared<readonly Exclude<E, undefined>[], O> {
    // As in Ansible, empty text is a list of one empty item: `patterns: ''` must not find every file.
    const read = (value: Value) =>
      (value === '' ? [''] : convert.list(value)).map((item) => element.convert(item) as Exclude<E, undefined>);
    const declared = declare<readonly Exclude<E, undefined>[], O>(`list of ${element.type}`, read, options);
    return element.choices === undefined ? declared : { ...declared, choices: element.choices };
  },
};

/** YAML reads an unquoted `yes` or `no` as a boolean, which must still match the choice with that meaning. */
function choose<C extends string>(value: Value, choices: readonly C[]): C {
  const text = convert.str(value);
  const chosen = choices.find((choice) => choice === text || parseBoolean(choice) === value);
  if (chosen !== undefined) return chosen;
  throw new ValueError('wrong-choice', `must be one of ${choices.join(', ')}, not '${text}'`, {
    hint: didYouMean(text, choices),
  });
}
