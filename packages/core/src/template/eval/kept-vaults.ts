// Text does not remember that it was a `!vault` value, so the list or dict that holds it is asked.
import { Dict, type Raw, type Scope, Template, type Value, Vaulted, VaultText } from '../../values/index.js';

type Container = readonly Value[] | Dict;

interface Origin {
  readonly raw: readonly Raw[] | Dict<Raw>;
  readonly scope: Scope;
  /** The text of each `!vault` value that the render has read so far. */
  readonly decrypted: readonly string[];
}

const NO_VARIABLES: Scope = { get: () => undefined, names: () => [] };
const origins = new WeakMap<Container, Origin>();

/** Records the loaded data that a list or dict was made from. */
export function withOrigin<C extends Container>(container: C, origin: Origin): C {
  origins.set(container, origin);
  return container;
}

/** A new list or dict has the vaults of those that it was made from. Of several with one key, the first counts. */
export function withVaultsOf<C extends Container>(sources: readonly Container[], copy: C): C {
  if (!sources.some((source) => origins.get(source)?.decrypted.length)) return copy;
  const raw = new Dict<Raw>();
  const decrypted: string[] = [];
  for (const [key, member] of entriesOf(copy)) {
    const source = sources.find((one) => !(one instanceof Dict) || one.has(key));
    const vault = source && vaultAt(source, key, member);
    if (vault === undefined) continue;
    raw.set(key, vault);
    decrypted.push(vault.decrypt());
  }
  origins.set(copy, { raw, scope: NO_VARIABLES, decrypted });
  return copy;
}

/**
 * Puts the ciphertext back for each member that is written as a `!vault` value, or as just a variable that is one.
 * `onText` is given all other text. A part that holds no vault is returned as it is.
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

function entriesOf(container: Container): (readonly [Value, Value])[] {
  return container instanceof Dict ? [...container] : [...container.entries()];
}

function vaultAt(container: Container, key: Value, member: Value): Vaulted | undefined {
  const origin = origins.get(container);
  if (typeof member !== 'string' || !origin?.decrypted.includes(member)) return undefined;
  const { raw, scope } = origin;
  const written = throughReferences(raw instanceof Dict ? raw.get(key) : raw[Number(key)], scope);
  return written instanceof Vaulted && written.decrypt() === member ? written : undefined;
}

/** The member has been rendered, so its references have no cycle. */
function throughReferences(raw: Raw | undefined, scope: Scope): Raw | undefined {
  const name = raw instanceof Template ? /^\{\{\s*(\w+)\s*\}\}$/.exec(raw.text)?.[1] : undefined;
  return name === undefined ? raw : throughReferences(scope.get(name), scope);
}
