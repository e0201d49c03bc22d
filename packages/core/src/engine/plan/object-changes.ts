import type { PlannedServers, PlannedSubject } from '../../host/index.js';
import { Dict } from '../../values/index.js';
import { actionOf, type Difference } from './difference.js';

/** The net changes of the objects on servers. Each names its server only if the plan has several. */
export function objectDifferences(subjects: PlannedServers['subjects']): Difference[] {
  const objects = [...subjects.of('object').values()].flatMap((subject) => {
    const state = subject.after ?? subject.before;
    return state === null ? [] : { subject, state };
  });
  const hasSeveralServers = new Set(objects.map(({ state }) => state.server)).size > 1;
  return objects.map(({ subject, state: { label, server } }) => ({
    kind: 'object',
    name: hasSeveralServers ? `${label} on ${server}` : label,
    action: actionOf(subject.before, subject.after),
    fields: [],
    authorship: subject.after?.isUnknown ? { ...subject.authorship, isCertain: false } : subject.authorship,
    ...diffOf(subject),
  }));
}

function diffOf({ after, authorship }: PlannedSubject<'object'>): Partial<Difference> {
  if (after?.diff === undefined) return {};
  return authorship.isHidden ? { diffOmitted: 'hidden' } : { diff: Dict.from({ ...after.diff }) };
}
