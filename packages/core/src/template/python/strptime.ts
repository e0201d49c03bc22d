import { ValueError } from '../../errors/index.js';
import { DateValue, escapeRegex, regex } from '../../values/index.js';
import { checkDate, dateAt } from './dates.js';
import { expandShorthands, MONTHS, WEEKDAYS } from './strftime.js';

const abbreviated = (names: readonly string[]): string => names.map((name) => name.slice(0, 3)).join('|');
const DAY = '3[01]|[12]\\d|0?[1-9]| [1-9]';
const TWELVE = '1[0-2]|0?[1-9]';
const PATTERNS = new Map(
  Object.entries({
    a: abbreviated(WEEKDAYS),
    A: WEEKDAYS.join('|'),
    b: abbreviated(MONTHS),
    B: MONTHS.join('|'),
    d: DAY,
    e: DAY,
    f: '\\d{1,6}',
    H: '2[0-3]|[01]?\\d',
    I: TWELVE,
    j: '\\d{1,3}',
    m: TWELVE,
    M: '[0-5]?\\d',
    p: 'am|pm',
    S: '[0-5]?\\d',
    u: '[1-7]',
    w: '[0-6]',
    y: '\\d\\d',
    Y: '\\d{4}',
    z: '[+-]\\d\\d:?[0-5]\\d|Z',
    Z: '[a-z]{3,5}',
  }),
);

type Fields = Readonly<Record<string, string | undefined>>;

/** Python's `datetime.strptime`. */
export function strptime(text: string, format: string): DateValue {
  const letters: string[] = [];
  const pattern = expandShorthands(format).replace(/%(.?)|\s+|./gs, (whole, letter?: string) => {
    if (letter === undefined || letter === '%') return /\s/.test(whole) ? '\\s+' : escapeRegex(letter ?? whole);
    if (!PATTERNS.has(letter))
      throw new ValueError('bad-format', `the directive '${whole}' cannot be used to read a date`);
    letters.push(letter);
    return `(${PATTERNS.get(letter)})`;
  });
  const groups = regex(pattern, { ignoreCase: true, ascii: true }).fullMatch(text)?.groups();
  if (groups === undefined) throw new ValueError('bad-date', `time data '${text}' does not match format '${format}'`);
  return dateFrom(Object.fromEntries(letters.map((letter, index) => [letter, groups[index]?.toLowerCase()])));
}

function dateFrom({ Y, y, m, b, B = b, e, d = e, j, H, I, p, M, S, f = '', z }: Fields): DateValue {
  const year = y === undefined ? Number(Y ?? 1900) : Number(y) + (Number(y) < 69 ? 2000 : 1900);
  const month = B === undefined ? Number(m ?? 1) : MONTHS.findIndex((name) => name.toLowerCase().startsWith(B)) + 1;
  const hour = I === undefined ? Number(H ?? 0) : (Number(I) % 12) + (p === 'pm' ? 12 : 0);
  const clock = { hour, minute: Number(M ?? 0), second: Number(S ?? 0), microsecond: Number(f.padEnd(6, '0')) };
  const time = { ...clock, offset: z === undefined ? undefined : readOffset(z) };
  if (j === undefined) return checkDate(new DateValue(year, month, Number(d ?? 1), time));
  return dateAt(new DateValue(year, 1, Number(j), time).microseconds(), time.offset);
}

function readOffset(zone: string): number {
  const minutes = zone === 'z' ? 0 : Number(zone.slice(1, 3)) * 60 + Number(zone.slice(-2));
  return zone.startsWith('-') ? 0 - minutes : minutes;
}
