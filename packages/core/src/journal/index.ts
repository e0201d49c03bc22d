export * from './default-key.js';
export * from './journal-file.js';
export type { RunIdentity } from './run-identity.js';
