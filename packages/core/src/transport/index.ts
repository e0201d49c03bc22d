export * from './abortable.js';
export * from './open.js';
export type * from './settings.js';
export { socketFolderPrefix } from './ssh/system/socket-folder.js';
export * from './transport.js';
