// Reads and edits the nested data of manifests, kubeconfigs and replies. Nothing is changed in place.
import { Dict, ModuleError, parseYamlData, toText, type Value, ValueError } from '@tsible/core/module';

/** `null` counts as absent, as it does in Kubernetes. */
export function valueAt(root: Value | undefined, ...path: readonly string[]): Value | undefined {
  const step = (value: Value | undefined, key: string) => (value instanceof Dict ? value.get(key) : undefined);
  return path.reduce(step, root) ?? undefined;
}

export function textAt(root: Value | undefined, ...path: readonly string[]): string | undefined {
  const value = valueAt(root, ...path);
  return value === undefined || value === '' ? undefined : toText(value);
}

export function dictAt(root: Value | undefined, ...path: readonly string[]): Dict {
  const value = valueAt(root, ...path);
  return value instanceof Dict ? value : new Dict();
}

export function listAt(root: Value | undefined, ...path: readonly string[]): Value[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value : [];
}

export function dictsAt(root: Value | undefined, ...path: readonly string[]): Dict[] {
  return listAt(root, ...path).filter((item) => item instanceof Dict);
}

export function withField(root: Dict, [key = '', ...rest]: readonly string[], value: Value): Dict {
  return new Dict(root).set(key, rest.length === 0 ? value : withField(dictAt(root, key), rest, value));
}

/** A step into a list is its index. */
export function withoutField(root: Dict, path: readonly string[]): Dict {
  return dictAt(remove(root, path));
}

function remove(value: Value, [step, ...rest]: readonly string[]): Value {
  const keep = (key: Value, item: Value): Value[] =>
    toText(key) !== step ? [item] : rest.length === 0 ? [] : [remove(item, rest)];
  if (Array.isArray(value)) return value.flatMap((item, index) => keep(index, item));
  if (!(value instanceof Dict)) return value;
  return new Dict([...value].flatMap(([key, item]) => keep(key, item).map((kept) => [key, kept] as const)));
}

/** Leaves out fields such as `spec.containers[0].env` or `metadata.annotations[example.com/note]`. */
export function hideFields(object: Dict, fields: readonly string[]): Dict {
  const stepsOf = (field: string): string[] =>
    Array.from(field.matchAll(/\[([^\]]*)\]|[^.[\]]+/g), ([word, bracketed]) => bracketed ?? word);
  return fields.map(stepsOf).reduce(withoutField, object);
}

/** The parser's own words may quote the text, so for a text with secrets only the place is given. */
export function parseDocuments(text: string, origin: string, hasSecrets: boolean): Value[] {
  try {
    return parseYamlData(text).filter((document) => document !== null);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const place = /, at line \d+, column \d+/.exec(error.message)?.[0] ?? '';
    throw new ModuleError('invalid-yaml', `${origin}: ${hasSecrets ? `Invalid YAML${place}.` : error.message}`);
  }
}
