import { counted } from '../../text/index.js';
import type { PlanData, PlanGroup } from './data.js';

const INTERRUPTED = 'Interrupted: this plan is incomplete';

/** The first line of a report: what happens to how many hosts, the worst first. */
export function headlineOf({ counts: { hosts }, isInterrupted, verdict, groups }: PlanData): string {
  if (isInterrupted) return `${INTERRUPTED}, and shows only what was found until then.`;
  if (hosts.total === 0) return 'Cannot tell: no task was planned for any host.';
  const all = counted(hosts.total, 'host');
  if (verdict === 'nothing-to-do') return `Nothing to do on ${all}.`;
  const parts = [
    [hosts.fails, 'will fail'],
    [hosts.changes, 'will change'],
    [hosts.cannotTell - hosts.unreachable, 'cannot tell'],
    [hosts.unreachable, 'unreachable (cannot tell)'],
    [hosts.nothingToDo, 'with nothing to do'],
  ] as const;
  return `Plan for ${all}${groups.length > 1 ? ` in ${groups.length} groups` : ''}: ${nonZero(parts).join(', ')}.`;
}

/** The last line of a report. It counts over all hosts. */
export function totalsOf({ counts: { hosts, changes, answers }, isInterrupted }: PlanData): string {
  const usual = `${changes.create} to add, ${changes.update} to change, ${changes.remove} to remove`;
  const more = nonZero([
    [changes.restart, 'to restart'],
    [changes.reload, 'to reload'],
    [changes.run, 'to run'],
    [changes.uncertain, 'not certain'],
  ]);
  const tasks = nonZero([
    [answers.error, 'will fail'],
    [answers.change, 'will change'],
    [answers.noChange, 'unchanged'],
    [answers.unknown, 'not known yet'],
  ]);
  return [
    `${isInterrupted ? `${INTERRUPTED}. So far` : 'Plan'}: ${[usual, ...more].join(', ')}.`,
    ...(tasks.length === 0 ? [] : [`Tasks: ${tasks.join(', ')}.`]),
    ...(hosts.unreachable === 0 ? [] : [`Cannot tell for ${counted(hosts.unreachable, 'unreachable host')}.`]),
  ].join(' ');
}

/** A few words on what happens to each host of a group. */
export function gistOf({ verdict, unreachable, changes, answers }: PlanGroup, isInterrupted: boolean): string {
  if (isInterrupted) return 'incomplete';
  if (verdict === 'nothing-to-do') return 'nothing to do';
  const certain = changes.filter(({ isCertain }) => isCertain).length;
  const unknown = new Set(
    answers.filter((one) => one.answer === 'unknown' && !one.runsEveryTime).map(({ task }) => task),
  );
  return [
    ...(verdict === 'fails' ? ['will fail'] : verdict === 'cannot-tell' ? ['cannot tell'] : []),
    ...(unreachable === undefined ? [] : ['unreachable']),
    ...(certain === 0 ? [] : [counted(certain, 'change')]),
    ...(unknown.size === 0 ? [] : [`${counted(unknown.size, 'task')} not known yet`]),
  ].join(', ');
}

function nonZero(parts: readonly (readonly [number, string])[]): string[] {
  return parts.filter(([count]) => count > 0).map(([count, words]) => `${count} ${words}`);
}
