export * from './callback-name.js';
export * from './gathered.js';
export * from './key-value.js';
export * from './plugin-name.js';
export * from './variable-name.js';
