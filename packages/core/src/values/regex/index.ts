export { type RegexFlags, WHITESPACE } from './characters.js';
export type { RegexMatch, Replacer } from './match.js';
export { escapeRegex, type Regex, regex } from './regex.js';
