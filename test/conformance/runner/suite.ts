import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from 'vitest';
import { findCases, readCase } from './case.js';
import { rememberRun } from './coverage.js';
import { executeCase, TSIBLE } from './execute.js';
import { NEED_PROGRAMS } from './needs.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Declares a test for each case that runs on a bare machine or, with `integration`, for each of the others. */
export function declareCases({ integration }) {
  for (const testCase of findCases(ROOT).map(readCase)) {
    const name = relative(ROOT, testCase.path).replace(/\.case$/, '');
    if ((testCase.needsSandbox || testCase.needsAnsible || NEED_PROGRAMS.includes(name)) !== integration) continue;
    test.concurrent(name, async ({ expect }) => {
      const { actual, stderr, ran } = await executeCase(testCase);
      rememberRun(testCase, ran);
      expect(actual, stderr).toBe(testCase.expected);
    });
    if (!testCase.needsAnsible) continue;
    test.concurrent(`${name}, with a new Python for each module`, async ({ expect }) => {
      const { actual, stderr } = await executeCase(testCase, TSIBLE, { TSIBLE_BRIDGE_RESIDENT: 'false' });
      expect(actual, stderr).toBe(testCase.expected);
    });
  }
}
