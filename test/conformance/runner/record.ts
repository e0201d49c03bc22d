// Records what real Ansible prints for cases: npm run record -- --ansible BIN_FOLDER CASE_OR_FOLDER...
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { EXPECT, findCases, readCase } from './case.js';
import { executeCase } from './execute.js';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { ansible: { type: 'string' } } });
if (values.ansible === undefined || positionals.length === 0) {
  console.error('usage: npm run record -- --ansible BIN_FOLDER CASE_OR_FOLDER...');
  process.exit(2);
}

const tool = resolve(values.ansible, 'ansible');
const version = `ansible-${execFileSync(tool, ['--version'], { stdio: ['ignore', 'pipe', 'pipe'], encoding: 'utf8' }).match(/core [\d.]+/)}`;

async function record(testCase) {
  if (testCase.reference !== version) return `it is to be recorded from ${testCase.reference}, and this is ${version}`;
  const [first, second] = [await executeCase(testCase, tool), await executeCase(testCase, tool)];
  if (first.status === 'timeout') return 'it timed out';
  if (first.actual === 'exit 0\n') return 'it printed nothing, which a program that does nothing would match';
  if (first.actual !== second.actual) return 'two runs printed different things';
  writeFileSync(testCase.path, `${testCase.source}${EXPECT}${first.actual}`);
  return undefined;
}

for (const path of positionals.flatMap(findCases)) {
  const refusal = await record(readCase(path));
  console.log(refusal === undefined ? `recorded ${path}` : `NOT recorded ${path}: ${refusal}`);
  if (refusal !== undefined) process.exitCode = 1;
}
