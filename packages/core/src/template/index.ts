export type * from './templar.js';
