export * from './abortable.js';
export * from './open.js';
export type * from './settings.js';
export * from './transport.js';
