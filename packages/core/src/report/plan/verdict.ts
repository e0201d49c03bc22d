import type { PlanAnswer, PlanChange, PlanCounts, PlanHost, Verdict } from './data.js';

/** Whether the answer is an unknown that a reviewer should look at. */
export const isOpen = ({ answer, runsEveryTime }: PlanAnswer): boolean => answer === 'unknown' && !runsEveryTime;

export function verdictOfHost({ unreachable, answers, changes }: Omit<PlanHost, 'verdict'>): Verdict {
  if (answers.some(({ answer }) => answer === 'error')) return 'fails';
  if (unreachable !== undefined) return 'cannot-tell';
  if (changes.some(({ isCertain }) => isCertain)) return 'changes';
  // A later task can make a change unsure and yet have no unknown answer, if it has `changed_when: false`.
  const changing = new Set(answers.flatMap(({ task, answer }) => (answer === 'change' ? task : [])));
  const isUnsure = changes.some(({ tasks }) => tasks.some((id) => changing.has(id)));
  return isUnsure || answers.some((answer) => isOpen(answer) && !answer.onlyChecks) ? 'cannot-tell' : 'nothing-to-do';
}

/** A plan that saw no host has not shown that there is nothing to do. */
export function verdictOfPlan(hosts: readonly PlanHost[]): Verdict {
  if (hosts.some(({ verdict }) => verdict === 'fails')) return 'fails';
  if (hosts.some(({ changes }) => changes.some(({ isCertain }) => isCertain))) return 'changes';
  return hosts.length === 0 || hosts.some(({ verdict }) => verdict === 'cannot-tell') ? 'cannot-tell' : 'nothing-to-do';
}

/**
 * Returns a function that gives a host's changes without the routine ones, which come only from tasks that run every
 * time. The answer behind a delegated change is another host's.
 */
export function routineFilter(hosts: readonly PlanHost[]): (host: PlanHost) => PlanChange[] {
  const anywhere = new Set<number>();
  for (const { answers } of hosts) for (const { task, runsEveryTime } of answers) if (runsEveryTime) anywhere.add(task);
  return ({ answers, changes }) => {
    const open = new Set(answers.filter(isOpen).map(({ task }) => task));
    return changes.filter(({ isCertain, tasks }) => isCertain || tasks.some((id) => open.has(id) || !anywhere.has(id)));
  };
}

const HOST_COUNTS = {
  'nothing-to-do': 'nothingToDo',
  changes: 'changes',
  'cannot-tell': 'cannotTell',
  fails: 'fails',
} as const;

export function countsOf(all: readonly PlanHost[]): PlanCounts {
  const hosts = { total: all.length, nothingToDo: 0, changes: 0, cannotTell: 0, fails: 0, unreachable: 0 };
  const changes = { create: 0, update: 0, remove: 0, restart: 0, reload: 0, run: 0, uncertain: 0 };
  const answers = { change: 0, noChange: 0, unknown: 0, error: 0, runsEveryTime: 0 };
  const withoutRoutine = routineFilter(all);
  for (const host of all) {
    hosts[HOST_COUNTS[host.verdict]]++;
    if (host.unreachable !== undefined) hosts.unreachable++;
    for (const { action, isCertain } of withoutRoutine(host)) changes[isCertain ? action : 'uncertain']++;
    for (const { answer, runsEveryTime } of host.answers)
      answers[answer === 'no-change' ? 'noChange' : answer === 'unknown' && runsEveryTime ? 'runsEveryTime' : answer]++;
  }
  return { hosts, changes, answers };
}
