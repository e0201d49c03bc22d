// What the comparison of plans and runs has found, as text and as checks.
import { basename } from 'node:path';
import { answerOf } from '../../test/support/plan-comparison.js';

const COLUMNS = ['tasks', 'definite', 'right', 'acting', 'definite', 'files', 'differ'];
const LARGEST_CAUSES = 4;

export function printFindings(state, { pairs, files, written = [], hasFailed }) {
  const ran = pairs.filter(({ planned }) => planned?.didRun);
  const lines = [
    ...(hasFailed ? ['the plan says that the run fails'] : []),
    ...written.map(({ host, path, difference }) => `the plan changed ${path} on ${host}: ${difference}`),
    ...(written.length > 0 ? ran : []).map((pair) => `it ran ${titleOf(pair)}`),
    ...pairs.filter(({ verdict }) => verdict === 'wrong').map(wrongAnswer),
    ...files.filter(differs).map(({ host, path, differences }) => `${path} on ${host}: ${differences.join('; ')}`),
    ...largestCauses(pairs),
  ];
  for (const line of lines) console.log(`  ${state}: ${line}`);
}

/** Skipped tasks and those of the controller are easy to get right, so the tasks that act are also counted alone. */
export function printTable(title, results) {
  const print = (name, cells) => console.log(name.padEnd(16) + cells.map((cell) => String(cell).padStart(10)).join(''));
  const percent = (share) => (share === undefined ? '-' : `${share.toFixed(1)}%`);
  console.log();
  print(title, COLUMNS);
  for (const [name, { pairs, files }] of [...Object.entries(results), ['all', joined(Object.values(results))]]) {
    const acting = pairs.filter(isActing);
    print(name, [
      ...[pairs.length, percent(definiteShare(pairs)), percent(rightShare(pairs))],
      ...[acting.length, percent(definiteShare(acting))],
      ...[files.length, files.filter(differs).length],
    ]);
  }
}

export function checksOf(fresh, converged) {
  const { pairs } = joined(fresh);
  const wrong = joined(converged).pairs.filter(({ verdict }) => verdict === 'wrong');
  return [
    { name: 'plans that fail', value: [...fresh, ...converged].filter(({ hasFailed }) => hasFailed).length, most: 0 },
    { name: 'files that a plan changed', value: fresh.flatMap(({ written }) => written).length, most: 0 },
    { name: '% of the tasks on fresh hosts are definite', value: definiteShare(pairs), least: 70 },
    { name: '% of those are right', value: rightShare(pairs), least: 99 },
    { name: 'wrong answers on converged hosts', value: wrong.length, most: 0 },
  ];
}

function wrongAnswer(pair) {
  const { planned, real } = pair;
  const fault = planned.fault === undefined ? '' : ` (${planned.fault.message})`;
  return `WRONG: ${titleOf(pair)}: planned ${planned.answer}${fault}, but was ${real ? answerOf(real) : 'not run'}`;
}

function largestCauses(pairs) {
  const counts = new Map();
  for (const { planned } of pairs.filter(({ verdict }) => verdict === 'open')) {
    const cause = planned === undefined ? 'not in the plan' : `waiting on ${planned.waitsOn?.name}`;
    counts.set(cause, (counts.get(cause) ?? 0) + 1);
  }
  const sorted = [...counts].sort(([, a], [, b]) => b - a);
  return sorted.slice(0, LARGEST_CAUSES).map(([cause, count]) => `${count} ${cause}`);
}

function titleOf({ host, task: { name, position } }) {
  return `${name}${position ? ` (${basename(position.file)}:${position.line})` : ''} on ${host}`;
}

function joined(results) {
  return { pairs: results.flatMap(({ pairs }) => pairs), files: results.flatMap(({ files }) => files) };
}

/** In the real run it went to a host. */
function isActing({ real }) {
  return real !== undefined && real.status !== 'skipped' && (real.roundTrips > 0 || real.isBridged);
}

function differs({ differences }) {
  return differences.length > 0;
}

function definiteShare(pairs) {
  return shareOf(pairs, ({ verdict }) => verdict !== 'open');
}

function rightShare(pairs) {
  return shareOf(
    pairs.filter(({ verdict }) => verdict !== 'open'),
    ({ verdict }) => verdict === 'right',
  );
}

function shareOf(pairs, test) {
  return pairs.length === 0 ? undefined : (100 * pairs.filter(test).length) / pairs.length;
}
