export * from './load.js';
export * from './table.js';
