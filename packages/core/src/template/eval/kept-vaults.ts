// Text does not remember that it was a `!vault` value, so the list or dict that holds it is asked.
import { Dict, type Raw, type Scope, Template, type Value, Vaulted, VaultText } from '../../values/index.js';

type Container = Value[] | Dict;

const origins = new WeakMap<Container, { readonly raw: readonly Raw[] | Dict<Raw>; readonly scope: Scope }>();

/** Records the loaded data that a list or dict was made from. */
export function withOrigin(container: Container, raw: readonly Raw[] | Dict<Raw>, scope: Scope): Container {
  origins.set(container, { raw, scope });
  return container;
}

/**
 * Puts the ciphertext back for each member that is written as a `!vault` value, or as just a variable that is one.
 * `onText` is given all other text. A part that holds no vault is returned as it is.
 */
export function withVaultsKept(value: Value, onText: (text: string) => void): Value {
  if (typeof value === 'string') onText(value);
  if (!(value instanceof Dict || Array.isArray(value))) return value;
  const entries: (readonly [Value, Value])[] = value instanceof Dict ? [...value] : [...value.entries()];
  const members = entries.map(([key, member]) => vaultAt(value, key, member) ?? withVaultsKept(member, onText));
  if (entries.every(([, member], index) => member === members[index])) return value;
  return value instanceof Dict ? new Dict(entries.map(([key], index) => [key, members[index] ?? null])) : members;
}

function vaultAt(container: Container, key: Value, member: Value): VaultText | undefined {
  const origin = origins.get(container);
  if (origin === undefined || typeof member !== 'string') return undefined;
  const { raw, scope } = origin;
  const written = throughReferences(raw instanceof Dict ? raw.get(key) : raw[Number(key)], scope);
  return written instanceof Vaulted && written.decrypt() === member ? new VaultText(written.ciphertext) : undefined;
}

/** The member has been rendered, so its references have no cycle. */
function throughReferences(raw: Raw | undefined, scope: Scope): Raw | undefined {
  const name = raw instanceof Template ? /^\{\{\s*(\w+)\s*\}\}$/.exec(raw.text)?.[1] : undefined;
  return name === undefined ? raw : throughReferences(scope.get(name), scope);
}
