import type { FilterDefinition, LookupDefinition, ModuleDefinition, ParamSpec, ParamSpecs } from './types/plugins.js';

// These functions only provide type inference for parameters. A plain object works too, and needs no import.

export function defineModule<const P extends ParamSpecs = Record<never, ParamSpec>>(
  definition: ModuleDefinition<P>,
): ModuleDefinition {
  return definition as ModuleDefinition;
}

export function defineFilter<
  const P extends ParamSpecs = Record<never, ParamSpec>,
  const I extends ParamSpec = ParamSpec,
>(definition: FilterDefinition<P, I>): FilterDefinition {
  return definition as FilterDefinition;
}

export function defineLookup<const P extends ParamSpecs = Record<never, ParamSpec>>(
  definition: LookupDefinition<P>,
): LookupDefinition {
  return definition as LookupDefinition;
}
