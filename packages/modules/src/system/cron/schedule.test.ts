import { expect, test } from 'vitest';
import { badFieldOf } from './schedule.js';

test.each([
  ['*/5 0-6,22 1 jan-mar Mon date', undefined],
  ['0~30 * * * 7 date', undefined],
  ['@daily date', undefined],
  ['MAILTO = "a b"', undefined],
  ['#61 * * * * date', undefined],
  ['60 * * * * date', 'minute'],
  ['* * 0 * * date', 'day-of-month'],
  ['* * * mon * date', 'month'],
  [' * * * * date', 'day-of-week'],
])('in %j, crontab refuses the field %s', (line, field) => {
  expect(badFieldOf(line)).toBe(field);
});
