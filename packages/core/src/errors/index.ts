export * from './errors.js';
export * from './limits.js';
export * from './nearest.js';
export * from './position.js';
