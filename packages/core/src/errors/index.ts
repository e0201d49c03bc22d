export * from './errors.js';
export * from './nearest.js';
export * from './position.js';
