export type { Subject } from './format.js';
export * from './journal-file.js';
