import type { PlainObject } from '@tsible/core/module';
import type { Collector } from './collector.js';

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/** A zone file ends with its rule, such as `CET-1CEST,M3.5.0,M10.5.0/3`, whose second name is that of summer time. */
const SUMMER_NAME = /\n(?:<[^>\n]+>|[A-Za-z]+)[-+\d:]+<?([A-Za-z]+|[-+]\d+)>?[^\n]*,[^\n]*\n$/;

export const dateTime: Collector = {
  name: 'date_time',
  minimal: true,
  needs: () => ({ read: ['/etc/localtime'], probes: { date: { argv: ['date', '+%s|%N|%z|%Z|%W'], mustWork: true } } }),
  collect({ probes, files }, { identity }) {
    const printed = probes.get('date');
    const summer = identity.env.TZ ? undefined : SUMMER_NAME.exec(files.get('/etc/localtime') ?? '')?.[1];
    return printed === undefined ? {} : { date_time: dateTimeOf(printed, summer) };
  },
};

export function dateTimeOf(printed: string, summerName: string | undefined): PlainObject {
  const [epoch = '', nanoseconds = '', offset = '', zone, weeknumber] = printed.trim().split('|');
  // Some builds of busybox do not know %N.
  const micro = /^\d{9}$/.test(nanoseconds) ? nanoseconds.slice(0, 6) : '000000';
  const minutesEast = Math.trunc(Number(offset) / 100) * 60 + (Number(offset) % 100);
  const local = new Date((Number(epoch) + minutesEast * 60) * 1000);
  const utc = new Date(Number(epoch) * 1000).toISOString().slice(0, 19);
  const [year, month, day, hour, minute, second] = local.toISOString().split(/\D/);
  const basic = `${year}${month}${day}T${hour}${minute}${second}`;
  return {
    year,
    month,
    weekday: WEEKDAYS[local.getUTCDay()],
    weekday_number: String(local.getUTCDay()),
    weeknumber,
    day,
    hour,
    minute,
    second,
    epoch,
    epoch_int: epoch,
    date: `${year}-${month}-${day}`,
    time: `${hour}:${minute}:${second}`,
    iso8601_micro: `${utc}.${micro}Z`,
    iso8601: `${utc}Z`,
    iso8601_basic: basic + micro,
    iso8601_basic_short: basic,
    tz: zone,
    tz_dst: summerName ?? zone,
    tz_offset: offset,
  };
}
