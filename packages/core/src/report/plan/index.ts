export { describePlan } from './describe.js';
export { findingsOf, type PlanFinding, withOnlyName } from './findings.js';
export { headlineOf, totalsOf } from './headlines.js';
export { planMarkdown } from './markdown.js';
export { findOwnNames } from './own-names.js';
export { planText } from './text.js';
