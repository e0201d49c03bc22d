// What a test of a module may import, as `@tsible/core/testing`.
export * from './fake-host.js';
export * from './local-host.js';
export * from './planned-host.js';
export * from './run-module.js';
