import { abortable, arg, defineAsyncLookup, type Lookup } from '@tsible/core';
import { reasonOf, TsibleError } from '@tsible/core/module';
import { engineData, publicData } from '../boundary/data.js';
import { check, type Shapes, shape } from '../boundary/shapes.js';
import type { LookupDefinition } from '../types/plugins.js';
import { engineArg, mapSpecs, PARAM_SPEC, PLUGIN_NAME, publicParams } from './params.js';

const DEFINITION: Shapes<LookupDefinition> = {
  name: PLUGIN_NAME,
  params: shape.record(PARAM_SPEC),
  run: shape.required(shape.function),
};

/** Adapts a user's lookup. It runs once for each call, however often the template is rendered. */
export function engineLookup(definition: LookupDefinition, where: string): Lookup {
  check(definition, shape.required(shape.fields(DEFINITION)), where);
  const { name } = definition;
  return defineAsyncLookup({
    name,
    term: arg.any(),
    options: mapSpecs(definition.params, where, engineArg),
    async run(terms, params, { environment: { cwd, signal } }) {
      try {
        const running = Promise.resolve(definition.run(terms.map(publicData), publicParams(params), { cwd, signal }));
        const items = engineData(await abortable(running, signal), 'its result');
        if (Array.isArray(items)) return items;
        throw new Error('it must give a list');
      } catch (cause) {
        signal.throwIfAborted();
        throw new TsibleError('lookup-failed', `The lookup '${name}' failed: ${reasonOf(cause)}`, { cause });
      }
    },
  });
}
