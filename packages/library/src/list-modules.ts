import { compareText, fromPlain, type Module, type Param, type Plain, withoutBuiltin } from '@tsible/core/module';
import { builtinModules } from '@tsible/modules';
import { publicData } from './boundary/data.js';
import type { Json } from './types/data.js';

export interface OptionDescription {
  readonly name: string;
  readonly aliases: readonly string[];
  /** Such as `str`, `bool` or `list of path`. */
  readonly type: string;
  readonly required: boolean;
  /** `null` if it has none. */
  readonly default: Json;
  /** Empty if it takes any value of its type. */
  readonly choices: readonly string[];
  readonly secret: boolean;
}

export interface ModuleDescription {
  /** The full name. Its last part is the short name. */
  readonly name: string;
  /** Other full names. */
  readonly aliases: readonly string[];
  readonly supportsCheckMode: boolean;
  readonly options: readonly OptionDescription[];
  /** The option that receives text given without `key=`. */
  readonly freeForm: string | null;
  readonly takesOtherOptions: boolean;
  /** Options of Ansible's module that this one lacks. */
  readonly unimplemented: readonly string[];
  readonly mutuallyExclusive: readonly (readonly string[])[];
  readonly requiredOneOf: readonly (readonly string[])[];
  readonly requiredTogether: readonly (readonly string[])[];
}

/** Describes the native modules, sorted by name. */
export function listModules(): ModuleDescription[] {
  const descriptions = builtinModules
    .map(describe)
    .sort((a, b) => compareText(withoutBuiltin(a.name), withoutBuiltin(b.name)));
  // The nested lists belong to the module definitions, which all runs share, so the caller gets a copy.
  return structuredClone(descriptions);
}

function describe(module: Module): ModuleDescription {
  const {
    name,
    aliases = [],
    unimplemented = [],
    mutuallyExclusive = [],
    requiredOneOf = [],
    requiredTogether = [],
  } = module;
  return {
    name,
    aliases,
    supportsCheckMode: module.checkMode,
    options: Object.entries(module.params)
      .sort(([a], [b]) => compareText(a, b))
      .map(describeOption),
    freeForm: module.freeForm ?? null,
    takesOtherOptions: module.open ?? false,
    unimplemented,
    mutuallyExclusive,
    requiredOneOf,
    requiredTogether,
  };
}

function describeOption([name, option]: [string, Param<unknown>]): OptionDescription {
  const { aliases, type, required, choices = [], secret } = option;
  const fallback = publicData(fromPlain((option.default ?? null) as Plain));
  return { name, aliases, type: type.replace('unrendered', 'raw'), required, default: fallback, choices, secret };
}
