import { FREE_FORM } from '../ansible-syntax/index.js';
import { didYouMean, ValueError } from '../errors/index.js';
import { type Host, ModuleError } from '../host/index.js';
import { Dict, type Raw, Template, toText, type Value } from '../values/index.js';
import type { Signature } from './define.js';
import type { Param } from './param.js';

export interface Bound {
  readonly params: Readonly<Record<string, unknown>>;
  readonly others: Dict;
}

/** An error in one argument. The engine reports it at that argument's position. */
export class ArgumentError extends ModuleError {
  constructor(
    code: string,
    readonly argument: string,
    message: string,
    hint?: string,
  ) {
    super(code, message, { hint });
  }
}

/** Checks a task's arguments against a module's signature, and gives them the declared types. */
export async function bindArguments(
  signature: Signature,
  args: Dict,
  { host, warn }: { readonly host: Host; warn(message: string): void },
): Promise<Bound> {
  const given = new Map<string, unknown>();
  const named = new Set<string>();
  const others = new Dict();
  for (const [key, value] of args) {
    const written = toText(key);
    const name = paramName(signature, written);
    const declared = name === undefined ? undefined : signature.params[name];
    if (name !== undefined && declared !== undefined) {
      named.add(name);
      if (isOmitted(signature, declared, value)) continue;
      if (given.has(name))
        throw new ArgumentError('option-repeated', written, `'${name}' is given twice, under two names.`);
      given.set(name, await expandPaths(declared, convertArgument(written, declared, value), host));
    } else if (signature.obsolete?.includes(written)) {
      warn(obsoleteText(signature, written));
    } else if (takesAny(signature, written)) {
      others.set(key, value);
    } else {
      throw unknownArgument(signature, written);
    }
  }
  checkCombinations(signature, given, signature.controllerOnly ? given : named);
  const params: Record<string, unknown> = {};
  for (const [name, declared] of Object.entries(signature.params)) {
    const value = given.has(name) ? given.get(name) : expandPaths(declared, declared.default, host);
    params[name] = value instanceof Promise ? await value : value;
  }
  return { params, others };
}

/**
 * Finds the errors in unrendered arguments that no template's value could fix. `isWhole` means that no further
 * arguments can be added.
 */
export function argumentFaults(signature: Signature, args: Dict<Raw>, isWhole: boolean): ModuleError[] {
  const faults: ModuleError[] = [];
  const attempt = (check: () => unknown): void => {
    try {
      check();
    } catch (error) {
      if (!(error instanceof ModuleError)) throw error;
      faults.push(error);
    }
  };
  const given = new Map<string, Raw>();
  for (const [key, raw] of args) {
    const written = toText(key);
    const name = paramName(signature, written) ?? '';
    const declared = signature.params[name];
    if (declared === undefined && signature.obsolete?.includes(written))
      faults.push(new ArgumentError('legacy-form', written, obsoleteText(signature, written)));
    else if (declared === undefined && !takesAny(signature, written)) faults.push(unknownArgument(signature, written));
    if (declared === undefined || isOmitted(signature, declared, raw)) continue;
    given.set(name, raw);
    if (raw === null || typeof raw !== 'object') attempt(() => convertArgument(written, declared, raw));
  }
  // A template may give `omit`, so it counts as neither missing nor conflicting.
  const isFixed = [...given.values()].every((raw) => !(raw instanceof Template));
  if (isWhole && faults.length === 0)
    attempt(() =>
      checkCombinations(isFixed ? signature : { ...signature, mutuallyExclusive: [], requiredTogether: [] }, given),
    );
  return faults;
}

/** Ansible does not check the types of most actions that run on the controller alone. */
function isOmitted({ controllerOnly }: Signature, { type, nullable }: Param<unknown>, value: Raw): boolean {
  return value === null && type !== 'raw' && (nullable || controllerOnly === true);
}

function obsoleteText({ name }: Signature, written: string): string {
  return `The option '${written}' of ${name} no longer exists, and has no effect.`;
}

function takesAny({ open, unimplemented }: Signature, written: string): boolean {
  return open === true && written !== FREE_FORM && !unimplemented?.includes(written);
}

/** The declared name of an argument that may be written under an alias. */
export function paramName({ params, freeForm }: Signature, written: string): string | undefined {
  if (written === FREE_FORM) return freeForm;
  if (Object.hasOwn(params, written)) return written;
  return Object.keys(params).find((name) => params[name]?.aliases.includes(written));
}

function convertArgument(written: string, declared: Param<unknown>, value: Value): unknown {
  try {
    return declared.convert(value);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new ArgumentError('option-invalid', written, `Invalid value for '${written}': ${error.message}.`, error.hint);
  }
}

function expandPaths({ type }: Param<unknown>, value: unknown, host: Host): unknown {
  const expand = (path: unknown) => (typeof path === 'string' && /^~|\$/.test(path) ? host.expandPath(path) : path);
  if (type === 'list of path' && Array.isArray(value)) return Promise.all(value.map(expand));
  return type === 'path' ? expand(value) : value;
}

function unknownArgument({ name, params, unimplemented = [] }: Signature, written: string): ArgumentError {
  if (written === FREE_FORM) {
    const hint = 'Write each argument as key=value, and quote a value that has spaces.';
    return new ArgumentError('option-unknown', written, `${name} takes no free-form text.`, hint);
  }
  if (unimplemented.includes(written)) {
    const hint =
      "Where Ansible and the module's collection are installed, the bridge runs such a task: docs/bridge.md.";
    return new ArgumentError(
      'option-unimplemented',
      written,
      `The option '${written}' of ${name} is not implemented.`,
      hint,
    );
  }
  const names = Object.entries(params).flatMap(([key, { aliases }]) => [key, ...aliases]);
  const hint = didYouMean(written, names) ?? `Its options are: ${Object.keys(params).sort().join(', ')}.`;
  return new ArgumentError('option-unknown', written, `Unsupported parameters for (${name}) module: ${written}.`, hint);
}

/** `named` also includes null options, which Ansible counts as conflicting. */
function checkCombinations(
  signature: Signature,
  given: ReadonlyMap<string, unknown>,
  named: Pick<ReadonlySet<string>, 'has'> = given,
): void {
  const count = (names: readonly string[]): number => names.filter((name) => given.has(name)).length;
  const missing = Object.keys(signature.params).filter((name) => signature.params[name]?.required && !given.has(name));
  if (missing.length > 0) throw new ModuleError('option-missing', `missing required arguments: ${missing.join(', ')}`);
  const clash = signature.mutuallyExclusive?.find((names) => names.filter((name) => named.has(name)).length > 1);
  if (clash) throw new ModuleError('option-conflict', `parameters are mutually exclusive: ${clash.join('|')}`);
  const none = signature.requiredOneOf?.find((names) => count(names) === 0);
  if (none) throw new ModuleError('option-missing', `one of the following is required: ${none.join(', ')}`);
  const apart = signature.requiredTogether?.find((names) => count(names) > 0 && count(names) < names.length);
  if (apart) throw new ModuleError('option-missing', `parameters are required together: ${apart.join(', ')}`);
}
