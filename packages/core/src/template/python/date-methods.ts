import { DateValue, Float, type Value } from '../../values/index.js';
import { arg } from '../signature.js';
import {
  checkDate,
  clockAt,
  Duration,
  dateAt,
  dateOnly,
  isoWeekOf,
  localOffset,
  timestampOf,
  weekdayOf,
} from './dates.js';
import { defineMethod, methodTable } from './methods.js';
import { NamedTuple } from './objects.js';
import { strftime } from './strftime.js';
import { strptime } from './strptime.js';

const DAYS_BEFORE_1970 = 719_163;
const part = arg.omittable(arg.int());
const PARTS = { year: part, month: part, day: part, hour: part, minute: part, second: part, microsecond: part };
/** How much of `2020-01-02T03:04:05.000006` each `timespec` keeps. */
const PRECISIONS = { hours: 13, minutes: 16, seconds: 19, milliseconds: 23, microseconds: 26 };

class IsoCalendarDate extends NamedTuple {
  override repr(): string {
    return `datetime.IsoCalendarDate(${this.names.map((name, index) => `${name}=${this.items[index]?.toString()}`).join(', ')})`;
  }
}

export const DATE_METHODS = methodTable<DateValue>({
  strftime: defineMethod({ format: arg.str() }, (date, { format }) => strftime(format, date)),
  ctime: defineMethod({}, (date) => strftime('%c', date)),
  isoformat: defineMethod(
    {
      sep: arg.str('T'),
      timespec: arg.choice(['auto', 'hours', 'minutes', 'seconds', 'milliseconds', 'microseconds'], 'auto'),
    },
    (date, { sep, timespec }) =>
      timespec === 'auto'
        ? date.isoFormat(sep)
        : strftime(`%F${sep}%T.%f`, date).slice(0, PRECISIONS[timespec]) + strftime('%:z', date),
  ),
  timestamp: defineMethod({}, (date) => new Float(timestampOf(date))),
  date: defineMethod({}, dateOnly),
  time: defineMethod({}, (date) => date.isoFormat().replace(/.*T|[+-].*/g, '')),
  toordinal: defineMethod({}, (date) => new Duration(dateOnly(date).microseconds()).parts.days + DAYS_BEFORE_1970),
  // Templates cannot import `datetime`, so they reach its constructors through any date.
  utcnow: defineMethod({}, (_date, _, context) => clockAt(context.once('now', Date.now), { utc: true })),
  fromtimestamp: defineMethod({ seconds: arg.number() }, (_, { seconds }) => clockAt(Number(seconds) * 1000)),
  strptime: defineMethod({ text: arg.str(), format: arg.str() }, (_, { text, format }) => strptime(text, format)),
  weekday: defineMethod({}, weekdayOf),
  isoweekday: defineMethod({}, (date) => weekdayOf(date) + 1),
  isocalendar: defineMethod({}, (date) => {
    const { year, week } = isoWeekOf(date);
    return new IsoCalendarDate(['year', 'week', 'weekday'], [year, week, weekdayOf(date) + 1]);
  }),
  astimezone: defineMethod({}, (date) => {
    const milliseconds = timestampOf(date) * 1000;
    return dateAt(BigInt(Math.round(milliseconds * 1000)), localOffset(milliseconds));
  }),
  replace: defineMethod({ ...PARTS, tzinfo: arg.omittable(arg.any()) }, (date, { tzinfo, ...parts }) => {
    const { year = date.year, month = date.month, day = date.day } = parts;
    const { time } = date;
    if (time === undefined) return checkDate(new DateValue(year, month, day));
    const { hour = time.hour, minute = time.minute, second = time.second, microsecond = time.microsecond } = parts;
    const offset = tzinfo === null ? undefined : time.offset;
    return checkDate(new DateValue(year, month, day, { hour, minute, second, microsecond, offset }));
  }),
});

export function dateField({ year, month, day, time }: DateValue, name: string): Value | undefined {
  return name === 'offset' ? undefined : new Map(Object.entries({ year, month, day, ...time })).get(name);
}
