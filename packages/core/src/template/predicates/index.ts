export * from './comparisons.js';
export * from './files.js';
export * from './network.js';
export * from './results.js';
export * from './text.js';
export * from './types.js';
export * from './version.js';
