export * from './text/brief.js';
export * from './text/fault.js';
export type * from './text/options.js';
export * from './text/playbook.js';
export * from './text/profile.js';
export { formatJson, visibleResult } from './text/result.js';
export * from './text/screen.js';
