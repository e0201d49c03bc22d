import { checkLimit, ValueError } from '../../errors/index.js';
import {
  compare,
  equals,
  Float,
  type Int,
  magnitude,
  Tuple,
  toInt,
  toText,
  typeName,
  Undefined,
  type Value,
} from '../../values/index.js';
import type { ArithmeticOperator, ComparisonOperator } from '../syntax/tree.js';
import { dateArithmetic } from './dates.js';
import { formatPercent } from './format.js';
import { power, quotient } from './real-functions.js';
import { checkLength, contains, listItems, wrongType } from './sequences.js';

type NumericOperator = Exclude<ArithmeticOperator, '~'>;

export const COMPARISONS: Readonly<Record<ComparisonOperator, (a: Value, b: Value) => boolean>> = {
  '==': equals,
  '!=': (a, b) => !equals(a, b),
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
  in: (a, b) => contains(b, a),
  'not in': (a, b) => !contains(b, a),
};

const ON_FLOATS: Readonly<Record<NumericOperator, (x: number, y: number) => number>> = {
  '+': (x, y) => x + y,
  '-': (x, y) => x - y,
  '*': (x, y) => x * y,
  '/': (x, y) => x / y,
  '//': floatFloorDivide,
  '%': floatModulo,
  '**': floatPower,
};

const ON_INTS: Readonly<Record<Exclude<NumericOperator, '/'>, (x: bigint, y: bigint) => bigint>> = {
  '+': (x, y) => x + y,
  '-': (x, y) => x - y,
  '*': (x, y) => x * y,
  '//': (x, y) => (x - (((x % y) + y) % y)) / y,
  '%': (x, y) => ((x % y) + y) % y,
  '**': intPower,
};

export function calculate(operator: ArithmeticOperator, a: Value, b: Value): Value {
  const result = resultOf(operator, a, b);
  if (typeof result === 'string') checkLimit('text length', result.length, 'The result');
  return result;
}

function resultOf(operator: ArithmeticOperator, a: Value, b: Value): Value {
  if (operator === '~') return toText(a) + toText(b);
  const [x, y] = [magnitude(a), magnitude(b)];
  if (x !== undefined && y !== undefined) return onNumbers(operator, x, y, a instanceof Float || b instanceof Float);
  if (operator === '%' && typeof a === 'string') return formatPercent(a, b);
  const result = onSequences(operator, a, b) ?? dateArithmetic(operator, a, b);
  if (result !== undefined) return result;
  const message = `unsupported operand type(s) for ${operator}: '${typeName(a)}' and '${typeName(b)}'`;
  throw wrongType(a instanceof Undefined ? a : b, message);
}

export function applySign(sign: '+' | '-', value: Value): Value {
  const number = magnitude(value);
  if (number === undefined) throw wrongType(value, `bad operand type for unary ${sign}: '${typeName(value)}'`);
  if (value instanceof Float) return sign === '-' ? new Float(-value.value) : value;
  return sign === '-' && number !== 0 ? -number : number;
}

function onNumbers(operator: NumericOperator, x: Int, y: Int, isFloat: boolean): Value {
  if (operator === '**' ? x === 0 && y < 0 : y === 0 && ['/', '//', '%'].includes(operator)) {
    throw new ValueError('zero-division', 'division by zero');
  }
  if (operator === '/' && !isFloat) return new Float(quotient(BigInt(x), BigInt(y)));
  if (isFloat || operator === '/' || (operator === '**' && y < 0)) {
    return new Float(ON_FLOATS[operator](Number(x), Number(y)));
  }
  return toInt(ON_INTS[operator](BigInt(x), BigInt(y)));
}

function floatFloorDivide(x: number, y: number): number {
  const rest = x % y;
  const whole = (x - rest) / y - (rest !== 0 && rest < 0 !== y < 0 ? 1 : 0);
  return whole === 0 ? 0 * (x / y) : Math.floor(whole) + (whole - Math.floor(whole) > 0.5 ? 1 : 0);
}

function floatModulo(x: number, y: number): number {
  const rest = x % y;
  if (rest === 0) return y < 0 ? -0 : 0;
  return rest < 0 === y < 0 ? rest : rest + y;
}

function floatPower(x: number, y: number): number {
  const result = power(x, y);
  if (Number.isFinite(result) || !Number.isFinite(x) || !Number.isFinite(y)) return result;
  throw new ValueError('out-of-range', `${x} ** ${y} is not a real number within range`);
}

function intPower(x: bigint, y: bigint): bigint {
  checkLimit('integer size', Math.log2(Math.abs(Number(x))) * Number(y), 'The power');
  return x ** y;
}

function onSequences(operator: NumericOperator, a: Value, b: Value): Value | undefined {
  if (operator === '*') return repeat(a, b) ?? repeat(b, a);
  if (operator !== '+') return undefined;
  if (typeof a === 'string' && typeof b === 'string') return a + b;
  if (a instanceof Uint8Array && b instanceof Uint8Array) return Buffer.concat([a, b]);
  if (a instanceof Tuple && b instanceof Tuple) return new Tuple([...a.items, ...b.items]);
  if (!Array.isArray(a) || !Array.isArray(b)) return undefined;
  checkLength(a.length + b.length);
  return a.concat(b);
}

function repeat(sequence: Value, times: Value): Value | undefined {
  if (times instanceof Float || magnitude(times) === undefined) return undefined;
  if (typeof times === 'bigint' && BigInt.asIntN(64, times) !== times)
    throw new ValueError('out-of-range', `${times} is too large for a count`);
  const count = Math.max(0, Number(magnitude(times)));
  if (typeof sequence === 'string') {
    checkLimit('text length', sequence.length * count, 'The result');
    return sequence.repeat(count);
  }
  const items = listItems(sequence);
  if (items === undefined) return undefined;
  const repeated = Array.from(
    { length: checkLength(items.length * count) },
    (_, at) => items[at % items.length] ?? null,
  );
  return sequence instanceof Tuple ? new Tuple(repeated) : repeated;
}
