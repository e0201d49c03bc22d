import { placeOf } from '../../errors/index.js';
import { counted, someOf } from '../../text/index.js';
import type { GroupAnswer, PlanFault, PlanGroup, PlanTask } from './data.js';
import { type Entry, entry, placesOf, type Section, type Sources } from './entry.js';
import { remembered } from './text-ids.js';
import { isOpen } from './verdict.js';

/** What stops a group's hosts. It comes before their changes. */
export function problemSections({ unreachable, answers }: PlanGroup, sources: Sources): Section[] {
  const errors = answers
    .filter(({ answer }) => answer === 'error')
    .map(({ task, fault }) => ({
      ...taskEntry('✗', 'error', task, sources),
      details: fault === undefined ? [] : faultLines(fault, sources, sources.tasks.get(task)),
    }));
  const lost =
    unreachable &&
    entry('?', 'error', 'Unreachable', {
      remark: 'its remaining tasks have no answer',
      details: faultLines(unreachable, sources),
    });
  return [
    { title: 'Will fail', label: 'will fail', isFinding: true, entries: errors },
    { title: 'Cannot tell', label: 'cannot tell', isFinding: true, entries: lost === undefined ? [] : [lost] },
  ];
}

/** What follows a group's changes. `changing` has the tasks that are behind a net change on any host. */
export function answerSections({ answers }: PlanGroup, changing: ReadonlySet<number>, sources: Sources): Section[] {
  const changed = answers.filter(({ answer }) => answer === 'change');
  const isHandler = ({ task }: GroupAnswer): boolean => sources.tasks.get(task)?.isHandler === true;
  const quiet = (label: string, title: string, entries: readonly Entry[]): Section => ({
    title,
    label,
    isFinding: false,
    entries,
  });
  const listed = (chosen: readonly GroupAnswer[]): Entry[] => quietEntries(chosen, sources);
  return [
    {
      title: 'Handlers that fire',
      label: 'handler',
      isFinding: true,
      entries: changed.filter(isHandler).map(({ task }) => taskEntry('>', 'change', task, sources)),
    },
    {
      title: 'Not known yet',
      label: 'not known',
      isFinding: true,
      entries: unknownEntries(answers.filter(isOpen), sources),
    },
    quiet('assumption', 'Assumed to leave alone what later tasks look at', assumptionEntries(answers, sources)),
    quiet('note', 'Notes', noteEntries(answers, sources)),
    quiet(
      'may depend',
      'Checked against the host as it is now, so a planned change may alter the answer',
      listed(answers.filter((one) => one.mayDependOnPlan)),
    ),
    quiet('did run', 'Did run, because of check_mode: false', listed(answers.filter((one) => one.didRun))),
    quiet(
      'undone',
      'Will report a change, but leave no net difference',
      listed(changed.filter((one) => !changing.has(one.task) && !one.didRun && !isHandler(one))),
    ),
    quiet(
      'every time',
      'Run every time, and are not counted',
      listed(answers.filter((one) => one.runsEveryTime && !one.didRun)),
    ),
  ];
}

function faultLines({ message, position: place, hint }: PlanFault, { cwd }: Sources, task?: PlanTask): string[] {
  // The task's own line is already in the entry's first line.
  const position = place?.line === task?.position?.line && place?.file === task?.position?.file ? undefined : place;
  const source = position?.sourceLine === undefined ? '' : `: ${position.sourceLine.trim().slice(0, 200)}`;
  return [
    ...message.trimEnd().split('\n'),
    ...(position === undefined ? [] : [`at ${placeOf(position, cwd)}:${position.column}${source}`]),
    ...(hint === undefined ? [] : `Hint: ${hint}`.trimEnd().split('\n')),
  ];
}

/** One entry for each task that is waited on. Below it, each reason is said once, above the tasks that it holds for. */
function unknownEntries(unknowns: readonly GroupAnswer[], sources: Sources): Entry[] {
  return Array.from(
    grouped(unknowns, ({ waitsOn, task }) => [sources.firstOf(waitsOn ?? task)]),
    ([awaited, waiting]) => {
      const isLater = ({ task }: GroupAnswer): boolean => sources.firstOf(task) !== awaited;
      const details = Array.from(
        grouped(waiting, ({ reason }) => [reason ?? '']),
        ([reason, some]) => [
          ...(reason === '' ? [] : reason.split('\n')),
          ...new Set(some.filter(isLater).map(({ task }) => `  ${labelOf(task, sources)}`)),
        ],
      );
      const others = new Set(waiting.filter(isLater).map(({ task }) => sources.firstOf(task))).size;
      const remark = others === 0 ? '' : `${counted(others, 'later task')} ${others === 1 ? 'waits' : 'wait'} on it`;
      return { ...taskEntry('?', 'unknown', awaited, sources), remark, details: details.flat() };
    },
  );
}

function assumptionEntries(answers: readonly GroupAnswer[], sources: Sources): Entry[] {
  const { firstOf } = sources;
  return Array.from(
    grouped(answers, ({ assumes }) => assumes?.map(firstOf) ?? []),
    ([assumed, resting]) => {
      const count = (answer: GroupAnswer['answer'], noun: string): string[] => {
        const tasks = new Set(resting.filter((one) => one.answer === answer).map(({ task }) => firstOf(task)));
        return tasks.size === 0 ? [] : [counted(tasks.size, noun)];
      };
      const counts = [count('error', 'error'), count('change', 'change'), count('no-change', 'unchanged task')].flat();
      return counts.length === 0
        ? []
        : { ...taskEntry('·', 'quiet', assumed, sources), remark: `for ${counts.join(', ')}` };
    },
  ).flat();
}

function noteEntries(answers: readonly GroupAnswer[], sources: Sources): Entry[] {
  return Array.from(
    grouped(answers, ({ notes }) => notes ?? []),
    ([note, noted]) =>
      entry('·', 'quiet', note, { remark: partOf(noted), tasks: noted.flatMap(({ task }) => tasksOf(task, sources)) }),
  );
}

/** A task that ran several times is listed once. */
function quietEntries(answers: readonly GroupAnswer[], sources: Sources): Entry[] {
  return Array.from(
    grouped(answers, ({ task }) => [sources.firstOf(task)]),
    ([task, same]) => ({
      ...taskEntry('·', 'quiet', task, sources),
      remark: partOf(same),
    }),
  );
}

function partOf(answers: readonly GroupAnswer[]): string {
  if (answers.some(({ hosts }) => hosts === undefined)) return '';
  return `on ${someOf([...new Set(answers.flatMap(({ hosts }) => hosts ?? []))])}`;
}

function taskEntry(mark: string, tone: Entry['tone'], id: number, sources: Sources): Entry {
  const tasks = tasksOf(id, sources);
  return entry(mark, tone, tasks[0]?.name ?? '', { tasks, variant: placesOf(tasks, sources.cwd).join() });
}

function labelOf(id: number, sources: Sources): string {
  const tasks = tasksOf(id, sources);
  const names = tasks.map(({ name, isHandler }) => (isHandler ? `${name} (handler)` : name));
  return [...names, ...placesOf(tasks, sources.cwd)].join('  ');
}

function tasksOf(id: number, { tasks }: Sources): PlanTask[] {
  const task = tasks.get(id);
  return task === undefined ? [] : [task];
}

function grouped<Key, T>(items: readonly T[], keysOf: (item: T) => readonly Key[]): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) for (const key of keysOf(item)) remembered(groups, key, (): T[] => []).push(item);
  return groups;
}
