// Text does not remember that it was a `!vault` value, so the list or dict that holds it is asked.
import { Dict, type Value, type Vaulted, VaultText } from '../../values/index.js';

type Container = readonly Value[] | Dict;

interface Origin {
  /** The `!vault` value that the member with this key was read from. */
  vaultAt(key: Value): Vaulted | undefined;
  /** The text of each `!vault` value that the render has read so far. */
  readonly decrypted: readonly string[];
}

const origins = new WeakMap<Container, Origin>();

export function withOrigin<C extends Container>(container: C, origin: Origin): C {
  origins.set(container, origin);
  return container;
}

/** Records which members of a new list or dict are `!vault` values. */
export function withVaults<C extends Container>(
  container: C,
  vaultOf: (key: Value, member: Value) => Vaulted | undefined,
): C {
  const vaults = new Dict<Vaulted>();
  for (const [key, member] of entriesOf(container)) {
    const vault = vaultOf(key, member);
    if (vault !== undefined) vaults.set(key, vault);
  }
  const decrypted = vaults.values().map((vault) => vault.decrypt());
  return withOrigin(container, { vaultAt: (key) => vaults.get(key), decrypted });
}

/** A new list or dict has the vaults of those that it was made from. Of several with one key, the first counts. */
export function withVaultsOf<C extends Container>(sources: readonly Container[], copy: C): C {
  if (!sources.some((source) => origins.get(source)?.decrypted.length)) return copy;
  return withVaults(copy, (key, member) => {
    const source = sources.find((one) => !(one instanceof Dict) || one.has(key));
    return source && vaultAt(source, key, member);
  });
}

/**
 * Puts the ciphertext back for each member that is known to be a `!vault` value. `onText` is given all other text.
 * A part that holds no vault is returned as it is.
 */
export function withVaultsKept(value: Value, onText: (text: string) => void): Value {
  if (typeof value === 'string') onText(value);
  if (!(value instanceof Dict || Array.isArray(value))) return value;
  const entries = entriesOf(value);
  const members = entries.map(([key, member]) => {
    const vault = vaultAt(value, key, member);
    return vault ? new VaultText(vault.ciphertext) : withVaultsKept(member, onText);
  });
  if (entries.every(([, member], index) => member === members[index])) return value;
  return value instanceof Dict ? new Dict(entries.map(([key], index) => [key, members[index] ?? null])) : members;
}

export function vaultAt(container: Container, key: Value, member: Value): Vaulted | undefined {
  const origin = origins.get(container);
  if (typeof member !== 'string' || !origin?.decrypted.includes(member)) return undefined;
  const vault = origin.vaultAt(key);
  return vault?.decrypt() === member ? vault : undefined;
}

function entriesOf(container: Container): (readonly [Value, Value])[] {
  return container instanceof Dict ? [...container] : [...container.entries()];
}
