import { magnitude } from './number.js';
import type { Value } from './value.js';

const WORDS = new Map([
  ...['y', 'yes', 'on', '1', 'true', 't'].map((word) => [word, true] as const),
  ...['n', 'no', 'off', '0', 'false', 'f'].map((word) => [word, false] as const),
]);

/** A boolean as Ansible reads one in an option, a keyword or a setting; `undefined` for anything else. */
export function parseBoolean(value: Value): boolean | undefined {
  return WORDS.get(typeof value === 'string' ? value.trim().toLowerCase() : String(magnitude(value)));
}
