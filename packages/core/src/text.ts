// Helpers for text, as `@tsible/core/text`. They reach nothing of a run, so the commands may share them.
export { didYouMean, placeOf, reasonOf } from './errors/index.js';
export { displayWidth, withVisibleControls } from './report/index.js';
export { quoteShellWord, splitShellWords } from './values/index.js';
