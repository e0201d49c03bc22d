export * from './files.js';
export * from './first-found.js';
export * from './lists.js';
export * from './variables.js';
