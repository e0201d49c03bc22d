export { builtinPlugins } from './builtins.js';
export type { Arguments, CallContext } from './call.js';
export { globFiles } from './controller-files.js';
export { createTemplar } from './create.js';
export {
  arg,
  defineAsyncLookup,
  defineFilter,
  defineLookup,
  defineTest,
  type Filter,
  type Lookup,
  withFinishedData,
} from './define.js';
export { legacyFilterWarning } from './eval/legacy.js';
export type { Plugins, PluginTable } from './plugins.js';
export type * from './templar.js';
export * from './usage.js';
