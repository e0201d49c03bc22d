// What a module may import, as `@tsible/core/module`.
export * from '../errors/index.js';
export { parseYamlData } from '../files/index.js';
export * from '../host/index.js';
export * from '../http/index.js';
export * from '../values/index.js';
export * from './bind.js';
export type * from './controller.js';
export * from './convert.js';
export * from './define.js';
export * from './param.js';
export * from './program-module.js';
export * from './registry.js';
export type * from './traits.js';
