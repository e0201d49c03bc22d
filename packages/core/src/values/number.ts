import { Float } from './scalars.js';

export type Int = number | bigint;

/** An int in its one representation: `bigint` only where `number` would lose digits. */
export function toInt(value: bigint): Int {
  return value >= Number.MIN_SAFE_INTEGER && value <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
}

export function isInt(value: unknown): value is Int {
  return typeof value === 'number' || typeof value === 'bigint';
}

/** The magnitude of anything that Python counts as a number, booleans included. */
export function magnitude(value: unknown): Int | undefined {
  if (isInt(value)) return value;
  if (typeof value === 'boolean') return Number(value);
  return value instanceof Float ? value.value : undefined;
}

/** Python's `repr` of a float. */
export function formatFloat(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (Math.abs(value) >= 1e16 || Math.abs(value) < 1e-4) return value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export function isNumber(value: unknown): value is Int | Float {
  return isInt(value) || value instanceof Float;
}
