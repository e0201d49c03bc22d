export * from './explain.js';
export * from './fact-cache.js';
export * from './facts.js';
export * from './magic.js';
export type * from './place.js';
export * from './precedence.js';
export * from './scope.js';
export * from './variables.js';
