// Helpers for text, as `@tsible/core/text`. They reach nothing of a run, so the commands may share them.
export { didYouMean, placeOf, reasonOf } from './errors/index.js';
export { displayWidth, resumeText, withVisibleControls } from './report/index.js';
export { counted, quoteShellWord, someOf, splitShellWords } from './text/index.js';
