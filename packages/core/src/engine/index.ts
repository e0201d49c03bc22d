export * from './ad-hoc.js';
export * from './inventory-view.js';
export * from './listing.js';
export type * from './project/options.js';
export * from './project/project.js';
export * from './project/vault.js';
export * from './run.js';
export type { RunOptions } from './run-state.js';
export { CONNECTION_VARIABLES } from './task/target.js';
