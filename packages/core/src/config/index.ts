export { type Choices, keyOfSetting } from './choices.js';
export * from './load.js';
export * from './refusals.js';
export * from './table.js';
