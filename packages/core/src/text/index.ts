export * from './address.js';
export * from './counted.js';
export * from './glob.js';
export * from './local-time.js';
export * from './lossless.js';
export * from './scanner.js';
export * from './shell-words.js';
export * from './some-of.js';
