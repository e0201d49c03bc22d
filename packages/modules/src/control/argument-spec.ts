import {
  convert,
  Dict,
  didYouMean,
  equals,
  parseBoolean,
  toText,
  typeName,
  type Value,
  ValueError,
} from '@tsible/core/module';

const CONVERTERS: Readonly<Record<string, (value: Value) => unknown>> = {
  ...convert,
  path: convert.str,
  raw: (value) => value,
  json: (value) => (typeof value === 'string' || Array.isArray(value) ? value : convert.dict(value)),
  jsonarg: (value) => (typeof value === 'string' || Array.isArray(value) ? value : convert.dict(value)),
  bytes: (value) => size(value, /^\d*\.?\d+\s*(?:[KMGTPEZY]?B?)$/i),
  bits: (value) => size(value, /^\d*\.?\d+\s*(?:[KMGTPEZY]?b?)$/i),
};

/** Validates values against the `options` of an argument spec. `path` names the enclosing options, for nested ones. */
export function specErrors(options: Dict, values: Dict, path: readonly string[] = []): string[] {
  const specs = Array.from(options, ([name, spec]) => ({
    name: toText(name),
    spec: spec instanceof Dict ? spec : new Dict(),
  }));
  const spellings = ({ name, spec }: (typeof specs)[number]): Value[] => [
    name,
    ...convert.list(spec.get('aliases') ?? []),
  ];
  const given = (option: (typeof specs)[number]): Value | undefined =>
    values.get(spellings(option).find((name) => values.has(name)) ?? option.name);
  const missing = specs
    .filter((option) => isRequired(option.spec) && given(option) === undefined)
    .map(({ name }) => name);
  const known = specs.flatMap(spellings).map(toText);
  const unknown = values
    .keys()
    .map(toText)
    .filter((name) => !known.includes(name));
  return [
    ...(missing.length > 0 ? [`missing required arguments: ${missing.sort().join(', ')}${foundIn(path)}`] : []),
    ...specs.flatMap((option) => optionErrors(option.name, option.spec, given(option), path)),
    ...unknown.map((name) =>
      `${[...path, name].join('.')}. Supported parameters include: ${known.toSorted().join(', ')}. ${didYouMean(name, known) ?? ''}`.trim(),
    ),
  ];
}

function optionErrors(name: string, spec: Dict, value: Value | undefined, path: readonly string[]): string[] {
  if (value === undefined) return [];
  if (value === null && !isRequired(spec) && (spec.get('default') ?? null) === null)
    return choiceErrors(name, spec.get('choices'), [null], 'raw').map((error) => error + foundIn(path));
  const type = toText(spec.get('type') ?? 'str');
  const typeError = conversionError(name, type, value, path);
  if (typeError !== undefined) return [typeError];
  const items: readonly Value[] = type === 'list' ? convert.list(value) : [value];
  const elementType = type === 'list' ? toText(spec.get('elements') ?? 'raw') : type;
  const elementErrors = items.flatMap((item) => conversionError(name, elementType, item, path) ?? []);
  if (elementErrors.length > 0) return elementErrors;
  const nested = spec.get('options');
  return [
    ...choiceErrors(name, spec.get('choices'), items, elementType).map((error) => error + foundIn(path)),
    ...(nested instanceof Dict && elementType === 'dict'
      ? items
          .map(convert.dict)
          .flatMap((item) => [
            ...combinationErrors(spec, item).map((error) => error + foundIn([...path, name])),
            ...specErrors(nested, item, [...path, name]),
          ])
      : []),
  ];
}

/** The rules of a dict option about which of its own options go together. */
function combinationErrors(spec: Dict, values: Dict): string[] {
  const rules = (name: string): (readonly Value[])[] => convert.list(spec.get(name) ?? []).map(convert.list);
  const absent = (names: readonly Value[]): Value[] => names.filter((name) => !values.has(name));
  const list = (names: readonly Value[], separator = ', '): string => names.map(toText).join(separator);
  const requiredIf = rules('required_if').flatMap((rule) => {
    const [key, names, isAny] = [toText(rule[0] ?? ''), convert.list(rule[2] ?? []), rule[3] === true];
    const isMet = absent(names).length < (isAny ? names.length : 1);
    if (isMet || !values.has(key) || !equals(values.get(key) ?? null, rule[1] ?? null)) return [];
    return [
      `${key} is ${toText(rule[1] ?? '')} but ${isAny ? 'any' : 'all'} of the following are missing: ${list(absent(names))}`,
    ];
  });
  const requiredBy = Array.from(convert.dict(spec.get('required_by') ?? new Dict()), ([key, needs]) => ({
    key: toText(key),
    missing: absent(convert.list(needs)),
  }));
  return [
    ...rules('mutually_exclusive')
      .filter((names) => names.length - absent(names).length > 1)
      .map((names) => `parameters are mutually exclusive: ${list(names, '|')}`),
    ...rules('required_one_of')
      .filter((names) => absent(names).length === names.length)
      .map((names) => `one of the following is required: ${list(names)}`),
    ...rules('required_together')
      .filter((names) => absent(names).length % names.length > 0)
      .map((names) => `parameters are required together: ${list(names)}`),
    ...requiredIf,
    ...requiredBy
      .filter(({ key, missing }) => values.has(key) && missing.length > 0)
      .map(({ key, missing }) => `missing parameter(s) required by '${key}': ${list(missing)}`),
  ];
}

function foundIn(path: readonly string[]): string {
  return path.length === 0 ? '' : ` found in ${path.join(' -> ')}`;
}

function conversionError(name: string, type: string, value: Value, path: readonly string[]): string | undefined {
  if (!Object.hasOwn(CONVERTERS, type)) return `argument '${name}' has the unknown type '${type}' in its spec`;
  try {
    CONVERTERS[type]?.(value);
    return undefined;
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const where = path.length === 0 ? '' : ` found in '${path.join(' -> ')}'.`;
    return `argument '${name}' is of type ${typeName(value)}${where} and we were unable to convert to ${type}: ${error.message}`;
  }
}

function choiceErrors(name: string, choices: Value | undefined, items: readonly Value[], type: string): string[] {
  if (choices === undefined || choices === null) return [];
  const allowed = choices instanceof Dict ? choices.keys() : convert.list(choices);
  const converted = (item: Value): Value =>
    type === 'str' || type === 'int' || type === 'bool' ? convert[type](item) : item;
  const isAllowed = (item: Value): boolean =>
    allowed.some((choice) => equals(choice, converted(item)) || parseBoolean(choice) === item);
  return items
    .filter((item) => !isAllowed(item))
    .map((item) => `value of ${name} must be one of: ${allowed.map(toText).join(', ')}, got: ${toText(item)}`);
}

function isRequired(spec: Dict): boolean {
  return parseBoolean(spec.get('required') ?? false) ?? false;
}

function size(value: Value, pattern: RegExp): Value {
  if (pattern.test(toText(value))) return value;
  throw new ValueError('wrong-type', 'expected a size, such as 10M');
}
