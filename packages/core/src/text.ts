// Helpers for text, as `@tsible/core/text`. They reach nothing of a run, so the commands may share them.
export { didYouMean, placeOf, reasonOf } from './errors/index.js';
export {
  displayWidth,
  findingsOf,
  findOwnNames,
  headlineOf,
  type PlanFinding,
  resumeText,
  totalsOf,
  withOnlyName,
  withVisibleControls,
} from './report/index.js';
export { counted, quoteShellWord, someOf, splitShellWords } from './text/index.js';
