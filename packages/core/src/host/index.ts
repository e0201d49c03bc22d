export type * from './connections.js';
export type * from './host.js';
