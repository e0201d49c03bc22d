import { sidesOf } from './compare.js';

const indented = (text) => text.trimEnd().replace(/^/gm, '    ');

/** Each unknown difference once: its input, and what each tool made of it. */
export function describeDifferences({ kind, differences }) {
  const texts = differences.map((difference) => {
    const outcomes = sidesOf(kind).map((side) => `  ${side}:\n${indented(describeOutcome(difference[side]))}\n`);
    return `\nDIFFERENT (${kind.name})\n${indented(kind.show(difference.input))}\n${outcomes.join('')}`;
  });
  return [...new Set(texts)].join('');
}

function describeOutcome(outcome) {
  return Object.entries(outcome)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n');
}

/** The share that succeeded shows whether the generator tests more than that both tools refuse nonsense. */
export function describeTotals({ kind, note, comparisons, differences }) {
  const [reference] = sidesOf(kind);
  const share = Math.round((100 * comparisons.filter((one) => !one[reference].failed).length) / comparisons.length);
  const known = kind.known
    .map((entry) => ({ ...entry, count: comparisons.filter((comparison) => comparison.known === entry).length }))
    .filter(({ count }) => count > 0);
  const knownCount = known.reduce((sum, { count }) => sum + count, 0);
  return [
    `\n${kind.name}: ${comparisons.length} run, ${share}% succeeded in ${reference === 'ansible' ? 'Ansible' : `the ${reference}`}, ${knownCount} differ as documented, ${differences.length} differ otherwise`,
    ...known.map(({ count, doc, row }) => `  ${count} x ${doc}: ${row}`),
    ...(note === undefined ? [] : [`  ${note}`]),
    ...(kind.summarise === undefined ? [] : [`  ${kind.summarise(comparisons)}`]),
    '',
  ].join('\n');
}
