// Compares the JSON of `--plan` with the run that followed it.
import { describeFiles } from './plan-tree.js';

const FILE_FIELDS = ['type', 'mode', 'owner', 'group', 'target'];
/** Stands for a field that a task with `no_log` sets. */
const MASK = '********';

/**
 * One `{ host, task, planned, real, verdict }` for each task on each host. The verdict is `right`, `wrong` or `open`.
 * `planned` is the plan's answer and `real` the run's result, and either may be missing. A task is known by its
 * position and by how often the host has met it, since its name may hold a value that the plan does not know.
 */
export function compareAnswers(plan, events) {
  const tasks = new Map(plan.tasks.map((task) => [task.id, task]));
  const planned = byOccurrence(
    Object.entries(plan.hosts).flatMap(([host, { answers }]) =>
      answers.map((answer) => ({ ...answer, host, task: tasks.get(answer.task), waitsOn: tasks.get(answer.waitsOn) })),
    ),
  );
  const real = byOccurrence(events.filter(({ type }) => type === 'task-result'));
  return (
    [...new Set([...real.keys(), ...planned.keys()])]
      .map((key) => pairOf(planned.get(key), real.get(key)))
      // That a task which never ran changes nothing is true, but no achievement.
      .filter((pair) => pair.real !== undefined || pair.planned.answer !== 'no-change')
  );
}

/** What the plan should have answered for a task with this result, or with none. */
export function answerOf(result) {
  if (result === undefined) return 'no-change';
  const { status, isIgnored, isRescued } = result;
  if (status !== 'failed' && status !== 'unreachable') return status === 'changed' ? 'change' : 'no-change';
  if (!isIgnored && !isRescued) return 'error';
  return result.result?.changed ? 'change' : 'no-change';
}

/** A `{ path, differences }` for each file that the plan is certain of. Each difference is a phrase. */
export async function compareFiles(changes, host) {
  const files = changes.filter(({ kind, isCertain }) => kind === 'file' && isCertain);
  const real = await describeFiles(
    host,
    files.map(({ name }) => name),
  );
  return files.map((change) => ({ path: change.name, differences: differencesOf(change, real.get(change.name)) }));
}

function pairOf(planned, real) {
  const { host, task } = real ?? planned;
  const isOpen = planned === undefined || planned.answer === 'unknown';
  const verdict = isOpen ? 'open' : planned.answer === answerOf(real) ? 'right' : 'wrong';
  return { host, task, planned, real, verdict };
}

function byOccurrence(results) {
  const found = new Map();
  for (const result of results) {
    const { position, action } = result.task;
    const place = [result.host, position?.file, position?.line, position?.column, position ? '' : action].join(':');
    let count = 0;
    while (found.has(`${place} ${count}`)) count++;
    found.set(`${place} ${count}`, result);
  }
  return found;
}

function differencesOf({ action, fields, checksum }, real) {
  if (action === 'remove') return real === undefined ? [] : ['still there'];
  if (real === undefined) return ['missing'];
  return [...fields.filter(({ name }) => FILE_FIELDS.includes(name)), { name: 'checksum', after: checksum }]
    .filter(({ name, after }) => after !== undefined && after !== MASK && after !== real[name])
    .map(({ name, after }) => `${name} is ${real[name]}, not ${after}`);
}
