import type { HostRecord, PlanRecord } from '../../events/index.js';
import type { Secrets } from '../../secrets/index.js';
import type { PlanData, PlanHost } from './data.js';
import { groupHosts } from './groups.js';
import { PlanMasker } from './masker.js';
import { countsOf, verdictOfHost, verdictOfPlan } from './verdict.js';

export interface PlanFacts {
  readonly secrets: Secrets;
  readonly diffContext: number;
  readonly isInterrupted: boolean;
}

/** Masks, counts and groups what a plan has found. Every report is made from this data alone. */
export function describePlan(record: PlanRecord, { secrets, diffContext, isInterrupted }: PlanFacts): PlanData {
  const masker = new PlanMasker(secrets, diffContext);
  const named = record.hosts.map((host) => [host.name, describeHost(host, masker, isInterrupted)] as const);
  const hosts = named.map(([, host]) => host);
  return {
    version: 1,
    verdict: isInterrupted ? 'cannot-tell' : verdictOfPlan(hosts),
    isInterrupted,
    counts: countsOf(hosts),
    tasks: [...masker.tasks.values()].sort((a, b) => a.id - b.id),
    ...groupHosts(named, masker.tasks),
    hosts: Object.fromEntries(named),
  };
}

function describeHost(
  { unreachable, answers, changes }: HostRecord,
  masker: PlanMasker,
  isInterrupted: boolean,
): PlanHost {
  const host = {
    ...(unreachable && { unreachable: masker.fault(unreachable) }),
    answers: answers.map((answer) => masker.answer(answer)),
    changes: changes.map((change) => masker.change(change)),
  };
  return { verdict: isInterrupted ? 'cannot-tell' : verdictOfHost(host), ...host };
}
