export * from './json.js';
export * from './junit.js';
export * from './log.js';
export * from './text/callbacks.js';
export { formatDiffs } from './text/diff.js';
export * from './text/fault.js';
export { formatJson } from './text/result.js';
export * from './text/screen.js';
export * from './tree.js';
