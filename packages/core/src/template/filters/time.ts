import { ValueError } from '../../errors/index.js';
import { arg, defineFilter } from '../define.js';
import { dateAt, localOffset } from '../python/dates.js';
import { readFloat } from '../python/numbers.js';
import { strftime } from '../python/strftime.js';
import { strptime } from '../python/strptime.js';

export const strftimeFilter = defineFilter({
  name: 'ansible.builtin.strftime',
  input: arg.str(),
  args: { second: arg.optional(arg.text()), utc: arg.bool(false) },
  apply(format, { second, utc }, context) {
    const seconds = second === undefined ? context.once('now', Date.now) / 1000 : readFloat(second);
    if (seconds === undefined || !Number.isFinite(seconds)) {
      throw new ValueError('bad-argument', `'${second}' is not a number of seconds since 1970`);
    }
    const date = dateAt(BigInt(Math.floor(seconds)) * 1_000_000n, utc ? 0 : localOffset(seconds * 1000));
    return strftime(format, date, utc || !format.includes('%Z') ? 'GMT' : localZoneName(seconds));
  },
});

export const toDatetime = defineFilter({
  name: 'ansible.builtin.to_datetime',
  input: arg.str(),
  args: { format: arg.str('%Y-%m-%d %H:%M:%S') },
  apply: (text, { format }) => strptime(text, format),
});

/** Each English locale has abbreviations only for the zones near it. */
function localZoneName(seconds: number): string {
  const names = ['en-US', 'en-GB', 'en-AU', 'en-IN'].map(
    (locale) => new Date(seconds * 1000).toLocaleTimeString(locale, { timeZoneName: 'short' }).split(' ').at(-1) ?? '',
  );
  return names.find((name) => !/[+-]/.test(name)) ?? names[0] ?? '';
}
