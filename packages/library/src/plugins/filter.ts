import { arg, defineFilter, type Filter, withFinishedData } from '@tsible/core';
import { reasonOf, ValueError } from '@tsible/core/module';
import { engineData } from '../boundary/data.js';
import { check, type Shapes, shape } from '../boundary/shapes.js';
import type { FilterDefinition } from '../types/plugins.js';
import { engineArg, mapSpecs, PARAM_SPEC, PLUGIN_NAME, publicParam, publicParams } from './params.js';

const DEFINITION: Shapes<FilterDefinition> = {
  name: PLUGIN_NAME,
  input: PARAM_SPEC,
  params: shape.record(PARAM_SPEC),
  apply: shape.required(shape.function),
};

/** Adapts a user's filter. The filter receives plain data, with no lazy or undefined values. */
export function engineFilter(definition: FilterDefinition, where: string): Filter {
  check(definition, shape.required(shape.fields(DEFINITION)), where);
  const filter = defineFilter({
    name: definition.name,
    input: definition.input === undefined ? arg.any() : engineArg(definition.input, `${where}.input`),
    args: mapSpecs(definition.params, where, engineArg),
    apply(input, params) {
      try {
        const result: unknown = definition.apply(publicParam(input), publicParams(params));
        if (!(result instanceof Promise)) return engineData(result, 'its result');
        // The task fails below. This keeps an unhandled rejection from also ending the process.
        result.catch(() => {});
        throw new Error('a filter cannot be async, but a lookup can');
      } catch (cause) {
        throw new ValueError('filter-failed', reasonOf(cause), { cause });
      }
    },
  });
  return withFinishedData(filter);
}
