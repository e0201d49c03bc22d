export type * from './events.js';
export * from './redaction.js';
