export * from './journal-file.js';
export * from './own-key.js';
export type { Subject } from './subject.js';
