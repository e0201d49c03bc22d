import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareKind } from './compare.js';
import { KINDS } from './kinds.js';
import { describeDifferences, describeTotals } from './report.js';
import { withOnePartRemoved } from './shrink.js';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const tools = { ansible: { add: sum }, tsible: { add: (numbers) => sum(numbers.filter((number) => number !== 7)) } };
const options = { seed: 1, count: 50, shrinkLimit: 50 };

/** Lists of digits to add up. One of the tools above forgets the sevens. */
function sums({ known = [], batchSizes = [] } = {}) {
  return {
    name: 'sums',
    batchSize: 20,
    known,
    simplify: withOnePartRemoved,
    show: (numbers) => numbers.join(' + '),
    open: () => ({
      arbitrary: fc.array(fc.nat(9), { minLength: 3 }),
      async run(inputs, tool) {
        batchSizes.push(inputs.length);
        return inputs.map((numbers) => ({ failed: false, total: tool.add(numbers), detail: tool.add.name }));
      },
    }),
  };
}

test('differences are shrunk, in batches, and equal ones are reported once', async () => {
  const batchSizes = [];

  const report = await compareKind(sums({ batchSizes }), tools, options);

  expect(report.differences.length).toBeGreaterThan(1);
  expect(describeDifferences(report).match(/DIFFERENT.*\n.*/g)).toEqual(['DIFFERENT (sums)\n    7']);
  expect(batchSizes.slice(0, 8)).toEqual([20, 20, 20, 20, 10, 10, 20, 20]);
});

test('a known difference is counted under its row, and hides no other', async () => {
  const known = [
    { doc: 'sums.md', row: 'One seven', matches: ({ ansible, tsible }) => ansible.total - tsible.total === 7 },
  ];

  const report = await compareKind(sums({ known }), tools, options);

  expect(describeDifferences(report).match(/DIFFERENT.*\n.*/g)).toEqual(['DIFFERENT (sums)\n    7 + 7']);
  expect(describeTotals(report)).toMatch(/sums: 50 run, 100% succeeded.*\n {2}[1-9]\d* x sums.md: One seven\n/);
});

test('only optional keys are removed, at any depth', () => {
  expect(withOnePartRemoved({ steps: [{ path: 'a', mode: 1 }] }, (key) => key === 'mode')).toEqual([
    { steps: [] },
    { steps: [{ path: 'a' }] },
  ]);
});

test('each known difference cites a row that the docs have', () => {
  const lacksRow = ({ doc, row }) =>
    !readFileSync(new URL(`../../docs/${doc}`, import.meta.url), 'utf8').includes(`\n| ${row} |`);

  expect(KINDS.flatMap(({ known }) => known).filter(lacksRow)).toEqual([]);
});
