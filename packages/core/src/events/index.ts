export * from './custom-stats.js';
export type * from './events.js';
export * from './masking.js';
export type * from './plan-record.js';
export * from './redaction.js';
export * from './replaced-secrets.js';
