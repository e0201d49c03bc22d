import { Scanner } from '../text/index.js';
import { toInt } from './number.js';
import { Float } from './scalars.js';
import { Dict, Tuple, type Value } from './value.js';

const SPACE = /(?:\s|#.*)*/y;
const FLOAT = /(?:(?:\d(?:_?\d)*)?\.\d(?:_?\d)*|\d(?:_?\d)*\.)(?:e[+-]?\d+)?|\d(?:_?\d)*e[+-]?\d+/iy;
const INTEGER = /0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|[1-9](?:_?\d)*|0(?:_?0)*/iy;
const STRING =
  /[ru]?(?:'''(?:[^\\]|\\[\s\S])*?'''|"""(?:[^\\]|\\[\s\S])*?"""|'(?:[^'\\\n]|\\[\s\S])*'|"(?:[^"\\\n]|\\[\s\S])*")/iy;
const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{1,3}|[\s\S])/g;
const SIMPLE_ESCAPES = new Map(
  Object.entries({
    '\n': '',
    '\\': '\\',
    "'": "'",
    '"': '"',
    a: '\x07',
    b: '\b',
    f: '\f',
    n: '\n',
    r: '\r',
    t: '\t',
    v: '\v',
  }),
);

/** Python's `ast.literal_eval`; `undefined` where the text is not a literal. */
export function parseLiteral(text: string): Value | undefined {
  const scanner = new Scanner(text);
  const value = readTuple(scanner);
  return scanner.atEnd ? value : undefined;
}

/** The backslash escapes of a Python string. Unknown ones keep their backslash. */
export function decodeEscapes(text: string): string {
  return text.replace(ESCAPE, (sequence) => {
    if (/[0-7]/.test(sequence.charAt(1))) return String.fromCodePoint(Number.parseInt(sequence.slice(1), 8));
    if (sequence.length > 2) return String.fromCodePoint(Number.parseInt(sequence.slice(2), 16));
    return SIMPLE_ESCAPES.get(sequence.charAt(1)) ?? sequence;
  });
}

function readTuple(scanner: Scanner): Value | undefined {
  const first = readValue(scanner);
  if (first === undefined || !scanner.accept(',')) return first;
  const rest = readMembers(scanner, readValue);
  return rest && new Tuple([first, ...rest]);
}

function readValue(scanner: Scanner): Value | undefined {
  scanner.match(SPACE);
  const value = readBareValue(scanner);
  scanner.match(SPACE);
  return value;
}

function readBareValue(scanner: Scanner): Value | undefined {
  if (scanner.match(/\(\s*\)/y)) return new Tuple([]);
  if (scanner.accept('(')) return closed(scanner, readTuple(scanner), ')');
  if (scanner.accept('[')) return closed(scanner, readMembers(scanner, readValue), ']');
  if (scanner.accept('{')) {
    const entries = readMembers(scanner, readEntry);
    return closed(scanner, entries && new Dict(entries), '}');
  }
  if (scanner.accept('True')) return true;
  if (scanner.accept('False')) return false;
  if (scanner.accept('None')) return null;
  return readString(scanner) ?? readNumber(scanner);
}

function closed(scanner: Scanner, value: Value | undefined, close: string): Value | undefined {
  return scanner.accept(close) ? value : undefined;
}

function readMembers<T>(scanner: Scanner, read: (scanner: Scanner) => T | undefined): T[] | undefined {
  const members: T[] = [];
  do {
    scanner.match(SPACE);
    if (scanner.match(/(?=[)\]}]|$)/y) !== undefined) break;
    const member = read(scanner);
    if (member === undefined) return undefined;
    members.push(member);
  } while (scanner.accept(','));
  return members;
}

function readEntry(scanner: Scanner): [Value, Value] | undefined {
  const key = readValue(scanner);
  if (key === undefined || key instanceof Dict || Array.isArray(key) || !scanner.accept(':')) return undefined;
  const value = readValue(scanner);
  return value === undefined ? undefined : [key, value];
}

function readString(scanner: Scanner): string | undefined {
  const literal = scanner.match(STRING);
  if (literal === undefined) return undefined;
  const body = literal.replace(/^[ru]?('''|"""|'|")([\s\S]*)\1$/i, '$2');
  scanner.match(SPACE);
  return (/^r/i.test(literal) ? body : decodeEscapes(body)) + (readString(scanner) ?? '');
}

function readNumber(scanner: Scanner): Value | undefined {
  const negative = scanner.match(/[+-]\s*/y)?.startsWith('-');
  const float = scanner.match(FLOAT)?.replaceAll('_', '');
  if (float !== undefined) return new Float(negative ? -Number(float) : Number(float));
  const integer = scanner.match(INTEGER)?.replaceAll('_', '');
  return integer === undefined ? undefined : toInt(negative ? -BigInt(integer) : BigInt(integer));
}
