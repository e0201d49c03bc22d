export * from './base-host.js';
export type * from './connections.js';
export * from './create-connections.js';
export * from './files/index.js';
export type * from './host.js';
export * from './jobs.js';
export type { Reader } from './joint-reads.js';
export * from './module-error.js';
export * from './with-progress.js';
