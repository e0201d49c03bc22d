import { expect, test } from 'vitest';
import { isSatisfied, splitRequirements } from './requirement.js';

test('commas inside extras and between specifiers do not split a requirement', () => {
  expect(splitRequirements(['a[x', 'y]>=1', '<2', ' b'])).toEqual(['a[x,y]>=1,<2', 'b']);
});

test.each([
  ['My.Lib', '1.0', true],
  ['other', '1.0', false],
  ['my-lib==1', '1.0.0', true],
  ['my-lib==1.*', '10.0', false],
  ['my-lib>=1.10', '1.9', false],
  ['my-lib>=2', '2.0rc1', false],
  ['my-lib~=1.4', '1.9', true],
  ['my-lib~=1.4.1', '1.5', false],
])('%s with version %s installed is %s', (requirement, version, expected) => {
  expect(isSatisfied(requirement, `my_lib==${version}\n`)).toBe(expected);
});
