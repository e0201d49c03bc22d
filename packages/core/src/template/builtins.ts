import * as filters from './filters/index.js';
import * as lookups from './lookups/index.js';
import { type Plugins, PluginTable } from './plugins.js';
import * as tests from './predicates/index.js';

/** Every filter, test and lookup that tsible ships. Add your own with each table's `with`. */
export function builtinPlugins(): Plugins {
  return {
    filters: new PluginTable('filter', Object.values(filters).flat()),
    tests: new PluginTable('test', Object.values(tests).flat()),
    lookups: new PluginTable('lookup', Object.values(lookups)),
  };
}
