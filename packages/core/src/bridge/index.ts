export * from './actions.js';
export * from './bridge.js';
export * from './inventory.js';
export type { AnswerOf, Operations } from './protocol.js';
export * from './template-plugins.js';
export type { VariableSource } from './variables.js';
export { BridgeError } from './worker.js';
