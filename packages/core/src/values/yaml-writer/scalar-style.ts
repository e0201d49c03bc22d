import { ValueError } from '../../errors/index.js';
import { formatFloat } from '../number.js';
import { DateValue, Float, Undefined } from '../scalars.js';
import { typeName, type Value } from '../value.js';
import { VaultText } from './vault-text.js';

/** The empty string is the plain style. */
export type ScalarStyle = '' | "'" | '"' | '|' | '>';

export interface Scalar {
  readonly tag: string;
  readonly text: string;
}

/** Characters that must be escaped in YAML. For libyaml that includes those beyond U+FFFF. */
export const UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
export const LINE_BREAK = /[\r\n\x85\u2028\u2029]/;

/** Plain text that YAML 1.1 would read as something other than a string. */
const NOT_A_STRING = new RegExp(
  `^(?:${[
    'yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF|~|null|Null|NULL|<<|=|',
    '[-+]?(?:0b[01_]+|0[0-7_]*|0x[\\da-fA-F_]+|[1-9][\\d_]*(?::[0-5]?\\d)*)',
    '(?:[-+]?\\d[\\d_]*\\.[\\d_]*|\\.\\d[\\d_]*)(?:[eE][-+]\\d+)?|[-+]?\\d[\\d_]*(?::[0-5]?\\d)+\\.[\\d_]*',
    '[-+]?\\.(?:inf|Inf|INF)|\\.(?:nan|NaN|NAN)',
    '\\d{4}-\\d\\d-\\d\\d',
    '\\d{4}-\\d\\d?-\\d\\d?(?:[Tt]|[ \\t]+)\\d\\d?:\\d\\d:\\d\\d(?:\\.\\d*)?(?:[ \\t]*(?:Z|[-+]\\d\\d?(?::\\d\\d)?))?',
  ].join('|')})$`,
);
const NEVER_PLAIN = /^(?:---|\.\.\.|[#,[\]{}&*!|>'"%@` ]|[-?](?: |$))|:(?: |$)| #| $|[\n\u2028\u2029]/;

export function scalarOf(value: Value): Scalar {
  if (typeof value === 'string') return { tag: 'str', text: value };
  if (value instanceof VaultText) return { tag: 'str', text: value.ciphertext };
  if (value === null) return { tag: 'null', text: 'null' };
  if (typeof value === 'boolean') return { tag: 'bool', text: String(value) };
  if (typeof value === 'number' || typeof value === 'bigint') return { tag: 'int', text: String(value) };
  if (value instanceof Float) {
    return {
      tag: 'float',
      text: formatFloat(value.value)
        .replace(/inf|nan/, '.$&')
        .replace(/^(-?\d)e/, '$1.0e'),
    };
  }
  if (value instanceof DateValue) return { tag: 'timestamp', text: value.isoFormat(' ') };
  if (value instanceof Uint8Array) {
    return {
      tag: 'binary',
      text: Buffer.from(value)
        .toString('base64')
        .replace(/.{1,76}/g, '$&\n'),
    };
  }
  if (value instanceof Undefined) throw value.toError();
  throw new ValueError('not-yaml', `A value of type '${typeName(value)}' cannot be written as YAML.`);
}

export interface Place {
  readonly inFlow: boolean;
  /** A key written without `?`, which has to stay on one line. */
  readonly isKey: boolean;
  readonly allowUnicode: boolean;
}

/** The wanted style, or the nearest that can hold the text in this place. */
export function fittingStyle({ tag, text }: Scalar, wanted: ScalarStyle, place: Place): ScalarStyle {
  const { inFlow, isKey, allowUnicode } = place;
  if (wanted === '"' || UNPRINTABLE.test(text) || / [\n\u2028\u2029]/.test(text)) return '"';
  if (!allowUnicode && /[^\n -~]/.test(text)) return '"';
  if (wanted === '|' || wanted === '>') return inFlow || isKey || text === '' || text.endsWith(' ') ? '"' : wanted;
  const misread =
    NEVER_PLAIN.test(text) || (inFlow && /[,?[\]{}:]/.test(text)) || (tag === 'str' && NOT_A_STRING.test(text));
  if (wanted === '' && !misread) return '';
  return /[\n\u2028\u2029] /.test(text) ? '"' : "'";
}
