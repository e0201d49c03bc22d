import { type ErrorDetails, ParseError, TsibleError } from './errors.js';

const MB = 1024 * 1024;

/** Each is far above real use, and low enough that a mistake is refused before it takes the process's memory. */
export const LIMITS = {
  'file size': { most: 128 * MB, unit: 'bytes' },
  'YAML size': { most: 16 * MB, unit: 'characters' },
  nesting: { most: 200, unit: 'levels' },
  'alias expansion': { most: 64 * MB, unit: 'characters' },
  'inventory size': { most: 150_000, unit: 'hosts' },
  'include depth': { most: 500, unit: 'files' },
  'list length': { most: 10_000_000, unit: 'items' },
  'text length': { most: 64 * MB, unit: 'characters' },
  'integer size': { most: 1_000_000, unit: 'bits' },
  'template recursion': { most: 200, unit: 'levels' },
  'template calls': { most: 500_000, unit: 'calls' },
  'template loops': { most: 5_000_000, unit: 'passes' },
  'command output': { most: 64 * MB, unit: 'bytes' },
  'reply size': { most: 128 * MB, unit: 'bytes' },
} as const;

export type Limit = keyof typeof LIMITS;

/** These mean that a project's file is not well formed. */
const AT_LOAD: readonly Limit[] = ['YAML size', 'nesting', 'alias expansion', 'inventory size', 'include depth'];

/** `what` is the subject of the sentence, such as "The file 'x'". */
export function pastLimit(limit: Limit, what: string, details: ErrorDetails = {}): TsibleError {
  const { most, unit } = LIMITS[limit];
  const Refusal = AT_LOAD.includes(limit) ? ParseError : TsibleError;
  return new Refusal(
    'limit',
    `${what} is past the limit on ${limit}, which is ${most.toLocaleString('en')} ${unit}.`,
    details,
  );
}

export function checkLimit(limit: Limit, amount: number, what: string, details?: ErrorDetails): void {
  if (amount > LIMITS[limit].most) throw pastLimit(limit, what, details);
}
