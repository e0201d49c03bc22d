import type { DateValue } from '../../values/index.js';
import { dayOfYear, isoWeekOf, timestampOf, weekdayOf } from './dates.js';

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

const SHORTHANDS = new Map(
  Object.entries({
    c: '%a %b %e %H:%M:%S %Y',
    D: '%m/%d/%y',
    F: '%Y-%m-%d',
    r: '%I:%M:%S %p',
    R: '%H:%M',
    T: '%H:%M:%S',
    x: '%m/%d/%y',
    X: '%H:%M:%S',
  }),
);

/** A string, or a number with its width and padding. */
type Field = string | readonly [value: number, width: number, fill?: string];

/** Expands `%T` and the other directives that abbreviate several. */
export function expandShorthands(format: string): string {
  return format.replace(/%(.)/gs, (whole, letter: string) => SHORTHANDS.get(letter) ?? whole);
}

/** The C library's `strftime` in the C locale, with GNU's flags, and Python's `%f`. */
export function strftime(format: string, date: DateValue, zoneName?: string): string {
  const fields = new Map(Object.entries({ ...calendarFields(date), ...clockFields(date, zoneName) }));
  return expandShorthands(format).replace(
    /%([-_0^]?)(\d*)(:z|.)/gs,
    (whole, flag: string, width: string, letter: string) => {
      const field = fields.get(letter);
      if (field === undefined) return whole;
      if (typeof field === 'string') return (flag === '^' ? field.toUpperCase() : field).padStart(Number(width));
      const [value, standardWidth, standardFill = '0'] = field;
      const fill = flag === '_' ? ' ' : flag === '0' ? '0' : standardFill;
      return String(value).padStart(flag === '-' ? 0 : Math.max(Number(width), standardWidth), fill);
    },
  );
}

function calendarFields(date: DateValue): Record<string, Field> {
  const { year, month, day } = date;
  const [weekday, yearDay, iso] = [weekdayOf(date), dayOfYear(date), isoWeekOf(date)];
  const [dayName = '', monthName = ''] = [WEEKDAYS[weekday], MONTHS[month - 1]];
  return {
    a: dayName.slice(0, 3),
    A: dayName,
    b: monthName.slice(0, 3),
    h: monthName.slice(0, 3),
    B: monthName,
    C: [Math.floor(year / 100), 2],
    d: [day, 2],
    e: [day, 2, ' '],
    g: [iso.year % 100, 2],
    G: [iso.year, 4],
    j: [yearDay, 3],
    m: [month, 2],
    u: [weekday + 1, 1],
    U: [Math.floor((yearDay + 6 - ((weekday + 1) % 7)) / 7), 2],
    V: [iso.week, 2],
    w: [(weekday + 1) % 7, 1],
    W: [Math.floor((yearDay + 6 - weekday) / 7), 2],
    y: [year % 100, 2],
    Y: [year, 4],
  };
}

function clockFields(date: DateValue, zoneName: string | undefined): Record<string, Field> {
  const { hour = 0, minute = 0, second = 0, microsecond = 0, offset } = date.time ?? {};
  const zone = offset === undefined ? '' : date.isoFormat().slice(-6);
  return {
    f: [microsecond, 6],
    H: [hour, 2],
    I: [hour % 12 || 12, 2],
    k: [hour, 2, ' '],
    l: [hour % 12 || 12, 2, ' '],
    M: [minute, 2],
    p: hour < 12 ? 'AM' : 'PM',
    P: hour < 12 ? 'am' : 'pm',
    s: [Math.floor(timestampOf(date)), 1],
    S: [second, 2],
    z: zone.replace(':', ''),
    ':z': zone,
    Z: zoneName ?? (zone && `UTC${offset === 0 ? '' : zone}`),
    n: '\n',
    t: '\t',
    '%': '%',
  };
}
