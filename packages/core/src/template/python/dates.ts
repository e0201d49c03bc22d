import { ValueError } from '../../errors/index.js';
import { DateValue, Float, magnitude, TemplateObject, type Value } from '../../values/index.js';
import type { ArithmeticOperator } from '../syntax/tree.js';
import { Callable } from './objects.js';

const SECOND = 1_000_000n;
const DAY = 86_400n * SECOND;

function modulo(value: bigint, unit: bigint): bigint {
  return ((value % unit) + unit) % unit;
}

/** Python's `timedelta`. */
export class Duration extends TemplateObject {
  readonly typeName = 'timedelta';

  constructor(readonly total: bigint) {
    super();
  }

  get parts(): { days: number; seconds: number; microseconds: number } {
    const rest = modulo(this.total, DAY);
    return {
      days: Number((this.total - rest) / DAY),
      seconds: Number(rest / SECOND),
      microseconds: Number(rest % SECOND),
    };
  }

  attribute(name: string): Value | undefined {
    if (name === 'total_seconds') return new Callable(() => new Float(Number(this.total) / 1e6));
    return new Map(Object.entries(this.parts)).get(name);
  }

  override text(): string {
    const { days } = this.parts;
    const clock = dateAt(modulo(this.total, DAY)).isoFormat().replace(/.*T0?/, '');
    return days === 0 ? clock : `${days} day${Math.abs(days) === 1 ? '' : 's'}, ${clock}`;
  }

  override repr(): string {
    const given = Object.entries(this.parts).filter(([, amount]) => amount !== 0);
    return `datetime.timedelta(${given.map((part) => part.join('=')).join(', ') || 0})`;
  }

  override isTruthy(): boolean {
    return this.total !== 0n;
  }

  override compareTo(other: Value): number | undefined {
    return other instanceof Duration ? Number(this.total - other.total) : undefined;
  }

  override toData(): Value {
    return this.text();
  }
}

/** Converts microseconds since 1970 to a date: naive UTC, or in the zone of `offset`. */
export function dateAt(microseconds: bigint, offset?: number): DateValue {
  const microsecond = modulo(microseconds, SECOND);
  const date = new Date(Number((microseconds - microsecond) / 1000n) + (offset ?? 0) * 60_000);
  const year = date.getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) throw new ValueError('out-of-range', 'the date is out of range');
  const clock = { hour: date.getUTCHours(), minute: date.getUTCMinutes(), second: date.getUTCSeconds() };
  const time = { ...clock, microsecond: Number(microsecond), offset };
  return new DateValue(year, date.getUTCMonth() + 1, date.getUTCDate(), time);
}

/** The controller's offset from UTC in minutes, at a time in milliseconds since 1970. */
export function localOffset(milliseconds: number): number {
  return 0 - new Date(milliseconds).getTimezoneOffset();
}

/** The naive date and time of a moment, in the controller's zone or in UTC. */
export function clockAt(milliseconds: number, { utc = false } = {}): DateValue {
  return dateAt(BigInt(Math.round((milliseconds + (utc ? 0 : localOffset(milliseconds) * 60_000)) * 1000)));
}

/** Seconds since 1970. A naive time is read as the controller's. */
export function timestampOf(date: DateValue): number {
  const seconds = Number(date.microseconds()) / 1e6;
  if (date.time?.offset !== undefined) return seconds;
  return seconds - localOffset((seconds - localOffset(seconds * 1000) * 60) * 1000) * 60;
}

export function dateOnly({ year, month, day }: DateValue): DateValue {
  return new DateValue(year, month, day);
}

/** Monday is 0. */
export function weekdayOf(date: DateValue): number {
  return Number(modulo(dateOnly(date).microseconds() / DAY + 3n, 7n));
}

/** The first of January is 1. */
export function dayOfYear(date: DateValue): number {
  return Number((dateOnly(date).microseconds() - new DateValue(date.year, 1, 1).microseconds()) / DAY) + 1;
}

/** An ISO week belongs to the year of its Thursday. */
export function isoWeekOf(date: DateValue): { year: number; week: number } {
  const thursday = dateAt(dateOnly(date).microseconds() + BigInt(3 - weekdayOf(date)) * DAY);
  return { year: thursday.year, week: Math.ceil(dayOfYear(thursday) / 7) };
}

/** Refuses the thirtieth of February and the like. */
export function checkDate(date: DateValue): DateValue {
  const normal = dateAt(date.microseconds(), date.time?.offset);
  if ((date.time ? normal : dateOnly(normal)).isoFormat() === date.isoFormat()) return date;
  throw new ValueError('out-of-range', `${date.isoFormat(' ')} is not a valid date`);
}

export function dateArithmetic(operator: ArithmeticOperator, a: Value, b: Value): Value | undefined {
  if (a instanceof DateValue && b instanceof DateValue && operator === '-') return between(a, b);
  if (a instanceof Duration && b instanceof DateValue && operator === '+') return shift(b, a.total);
  if (b instanceof Duration && (operator === '+' || operator === '-')) {
    // A date without a time moves by whole days only.
    const amount = a instanceof DateValue && a.time === undefined ? BigInt(b.parts.days) * DAY : b.total;
    const change = operator === '+' ? amount : -amount;
    return a instanceof DateValue
      ? shift(a, change)
      : a instanceof Duration
        ? new Duration(a.total + change)
        : undefined;
  }
  if (a instanceof Duration && b instanceof Duration && operator === '/')
    return new Float(Number(a.total) / Number(b.total));
  const factor = Number(magnitude(b));
  if (!(a instanceof Duration) || Number.isNaN(factor) || (operator !== '*' && operator !== '/')) return undefined;
  return new Duration(BigInt(Math.round(operator === '*' ? Number(a.total) * factor : Number(a.total) / factor)));
}

function between(a: DateValue, b: DateValue): Duration {
  if (a.kind === b.kind) return new Duration(a.microseconds() - b.microseconds());
  throw new ValueError('wrong-type', `can't subtract ${b.kind} from ${a.kind}`);
}

function shift(date: DateValue, change: bigint): DateValue {
  const moved = dateAt(date.microseconds() + change, date.time?.offset);
  return date.time ? moved : dateOnly(moved);
}
