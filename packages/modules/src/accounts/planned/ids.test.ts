import { expect, test } from 'vitest';
import { chooseId } from './ids.js';
import { Settings } from './settings.js';

test.each([
  ['the first of the range', '', false, [0, 65534], undefined, 1000],
  ['above the highest, and not in a gap', '', false, [1000, 1005], undefined, 1006],
  ['in a gap once the top is taken', 'UID_MAX 1005', false, [1000, 1005], undefined, 1001],
  ['none if the range is full', 'UID_MAX 1001', false, [1000, 1001], undefined, undefined],
  ['none if the range is empty', 'UID_MIN 5000\nUID_MAX 4000', false, [], undefined, undefined],
  ['a system id below the lowest in its range', '', true, [33, 990, 999], undefined, 989],
  ['a system id from the top once the bottom is taken', '', true, [101, 999], undefined, 998],
  ['a system range that ends below UID_MIN', 'UID_MIN\t 500', true, [], undefined, 499],
  ['a commented setting does not count', '#UID_MIN 500', false, [], undefined, 1000],
  ['the preferred one', '', false, [1000], 4200, 4200],
  ['not a preferred one that is taken', '', false, [4200], 4200, 4201],
  ['not a preferred one below the range', '', false, [], 50, 1000],
  ['a preferred system id below the range', '', true, [], 50, 50],
])('the id is %s', (_, loginDefs, isSystem, taken, preferred, id) => {
  expect(chooseId(new Settings(loginDefs, '', []), { kind: 'UID', isSystem, taken, preferred })).toBe(id);
});

test("a call's own range overrides login.defs", () => {
  const settings = new Settings('GID_MIN 1000', '', ['GID_MIN=3000']);

  expect(chooseId(settings, { kind: 'GID', isSystem: false, taken: [1000] })).toBe(3000);
});
