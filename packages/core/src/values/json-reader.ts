import { checkLimit, ValueError } from '../errors/index.js';
import { Scanner } from '../text/index.js';
import { toInt } from './number.js';
import { Float } from './scalars.js';
import { Dict, type Value } from './value.js';

const SPACE = /[ \t\r\n]*/y;
const NUMBER = /-?(?:(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|Infinity)|NaN/y;
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/y;

/** JSON as Python's `json.loads` reads it. `JSON.parse` would lose `1.0`, large integers and key order. */
export function parseJson(text: string): Value {
  const scanner = new Scanner(text);
  const value = readValue(scanner, 0);
  if (!scanner.atEnd) throw expected(scanner, 'the end of the text');
  return value;
}

function readValue(scanner: Scanner, depth: number): Value {
  checkLimit('nesting', depth, 'The JSON');
  scanner.match(SPACE);
  const value = readBareValue(scanner, depth + 1);
  scanner.match(SPACE);
  return value;
}

function readBareValue(scanner: Scanner, depth: number): Value {
  if (scanner.accept('{')) return new Dict(readMembers(scanner, '}', () => readEntry(scanner, depth)));
  if (scanner.accept('[')) return readMembers(scanner, ']', () => readValue(scanner, depth));
  if (scanner.accept('true')) return true;
  if (scanner.accept('false')) return false;
  if (scanner.accept('null')) return null;
  const number = scanner.match(NUMBER);
  if (number === undefined) return readString(scanner, 'a value');
  return /^-?\d+$/.test(number) ? toInt(BigInt(number)) : new Float(Number(number));
}

function readMembers<T>(scanner: Scanner, close: string, read: () => T): T[] {
  const members: T[] = [];
  scanner.match(SPACE);
  if (scanner.accept(close)) return members;
  do members.push(read());
  while (scanner.accept(','));
  if (!scanner.accept(close)) throw expected(scanner, `',' or '${close}'`);
  return members;
}

function readEntry(scanner: Scanner, depth: number): [string, Value] {
  scanner.match(SPACE);
  const key = readString(scanner, 'a name in double quotes');
  scanner.match(SPACE);
  if (!scanner.accept(':')) throw expected(scanner, "':'");
  return [key, readValue(scanner, depth)];
}

function readString(scanner: Scanner, what: string): string {
  const literal = scanner.match(STRING);
  if (literal === undefined) throw expected(scanner, what);
  try {
    return JSON.parse(literal) as string;
  } catch {
    scanner.offset -= literal.length;
    throw expected(scanner, 'a string without control characters or unknown escapes');
  }
}

function expected({ text, offset }: Scanner, what: string): ValueError {
  const lines = text.slice(0, offset).split('\n');
  const column = (lines.at(-1) ?? '').length + 1;
  return new ValueError('invalid-json', `Invalid JSON: expected ${what} at line ${lines.length}, column ${column}.`);
}
