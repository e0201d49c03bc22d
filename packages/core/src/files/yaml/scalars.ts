import { ValueError } from '../../errors/index.js';
import { DateValue, Float, toInt, type Value } from '../../values/index.js';

const WORDS = new Map<string, Value>([
  ...spellings(['yes', 'true', 'on'], true),
  ...spellings(['no', 'false', 'off'], false),
  ...spellings(['null', '~', ''], null),
]);

const INTEGER = /^[-+]?(?:0b[01_]+|0[0-7_]+|0|[1-9][\d_]*(?::[0-5]?\d)*|0x[\da-fA-F_]+)$/;
const FLOAT =
  /^(?:[-+]?\d[\d_]*\.[\d_]*(?:[eE][-+]\d+)?|\.\d[\d_]*(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(Z|([-+])(\d\d?)(?::(\d\d))?))?$/;

function spellings(words: readonly string[], value: Value): [string, Value][] {
  return words
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .map((word) => [word, value]);
}

/** An unquoted scalar as YAML 1.1 in PyYAML's reading: `yes` is true and `0644` octal, but `y` and `1e3` are text. */
export function resolvePlain(text: string): Value {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  if (INTEGER.test(text)) return readInteger(text);
  return FLOAT.test(text) ? readFloat(text) : (readTimestamp(text) ?? text);
}

/** A scalar under one of YAML's own tags, such as `!!int`; `undefined` for any other tag. */
export function resolveTagged(tag: string, text: string): Value | undefined {
  const kind = tag.replace('tag:yaml.org,2002:', '');
  const require = (value: Value | undefined): Value => {
    if (value === undefined) throw new ValueError('yaml-tag', `This value is not a valid !!${kind}.`);
    return value;
  };
  switch (kind) {
    case 'str':
    case 'python/unicode':
      return text;
    case 'null':
      return null;
    case 'bool':
      return require(WORDS.get(text.toLowerCase()) ?? undefined);
    case 'int':
      return require(INTEGER.test(text) ? readInteger(text) : undefined);
    case 'float':
      return require(FLOAT.test(text) || !Number.isNaN(Number(text)) ? readFloat(text) : undefined);
    case 'timestamp':
      return require(readTimestamp(text));
    case 'binary':
      return Buffer.from(text, 'base64');
    default:
      return undefined;
  }
}

function readInteger(text: string): Value {
  const digits = text.replace(/^[-+]|_/g, '').replace(/^0[bx]$/, '0');
  const places = digits.replace(/^0(?=\d)/, '0o').split(':');
  const size = places.reduce((sum, place) => sum * 60n + BigInt(place), 0n);
  return toInt(text.startsWith('-') ? -size : size);
}

function readFloat(text: string): Float {
  const places = text
    .replace(/^[-+]|_/g, '')
    .replace(/\.inf/i, 'Infinity')
    .split(':');
  const size = places.reduce((sum, place) => sum * 60 + Number(place), 0);
  return new Float(text.startsWith('-') ? -size : size);
}

function readTimestamp(text: string): DateValue | undefined {
  const match = DATE.exec(text) ?? TIMESTAMP.exec(text);
  if (match === null) return undefined;
  const [year = 0, month = 0, day = 0, hour, minute = 0, second = 0] = match.slice(1, 7).map(Number);
  const [fraction = '', zone, sign, zoneHours = '0', zoneMinutes = '0'] = match.slice(7);
  if (new Date(Date.UTC(year, month - 1, day)).getUTCMonth() !== month - 1) {
    throw new ValueError('yaml-date', `'${text}' is not a date that exists.`, {
      hint: 'Put quotes around it to keep it as text.',
    });
  }
  if (hour === undefined) return new DateValue(year, month, day);
  const offset =
    zone === undefined ? undefined : (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const microsecond = Number(fraction.slice(0, 6).padEnd(6, '0'));
  return new DateValue(year, month, day, { hour, minute, second, microsecond, offset });
}
