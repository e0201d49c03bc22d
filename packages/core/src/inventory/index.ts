export * from './inventory.js';
export * from './load.js';
export * from './patterns.js';
export * from './slice.js';
export * from './variable-files.js';
