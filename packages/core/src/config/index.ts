export { type Choices, keysOfSetting } from './choices.js';
export * from './describe.js';
export * from './load.js';
export * from './paramiko.js';
export * from './refusals.js';
export * from './table.js';
export * from './without-effect.js';
