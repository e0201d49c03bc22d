// What each case ran. It is cached, so that the cases of `npm test` need not run again with the integration tests.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { executeCase } from './execute.js';

const CACHE = fileURLToPath(new URL('../../../node_modules/.cache/conformance', import.meta.url));
const BUILD = hash('sha1', readFileSync(new URL('../../../dist/tsible.cjs', import.meta.url)));

const cacheFile = ({ source }) => `${CACHE}/${hash('sha1', BUILD + source)}.json`;

export function rememberRun(testCase, ran) {
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(cacheFile(testCase), JSON.stringify(ran));
}

/** Each `MODULE` and `MODULE OPTION` that the cases run. A case that has not run on this build runs now. */
export async function ranIn(cases) {
  for (const testCase of cases)
    if (!existsSync(cacheFile(testCase))) rememberRun(testCase, (await executeCase(testCase)).ran);
  return new Set(cases.flatMap((testCase) => JSON.parse(readFileSync(cacheFile(testCase), 'utf8'))));
}
