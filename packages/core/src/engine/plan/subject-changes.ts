import type { PlannedKind, PlannedMachine, PlannedStates, PlannedSubject } from '../../host/index.js';
import { Dict } from '../../values/index.js';
import { actionOf, type Difference, differingFields, type Fields } from './difference.js';

/** The net changes of packages, accounts, services and settings. */
export function subjectDifferences(subjects: PlannedMachine['subjects']): Difference[] {
  const each = <Kind extends PlannedKind>(
    kind: Kind,
    differenceOf: (subject: PlannedSubject<Kind>) => Partial<Difference> & Pick<Difference, 'fields'>,
  ): Difference[] =>
    [...subjects.of(kind)].flatMap(([name, subject]) => {
      const { before, after, authorship } = subject;
      const difference = { kind, name, action: actionOf(before, after), authorship, ...differenceOf(subject) };
      const { action, fields, diff, diffOmitted } = difference;
      const isChange =
        (before !== null || after !== null) && (action !== 'update' || fields.length > 0 || diff || diffOmitted);
      return isChange ? difference : [];
    });
  return [
    ...each('package', (subject) => compared(subject, ({ version }) => ({ version: version || undefined }))),
    ...each('group', (subject) =>
      compared(subject, ({ gid, members }) => ({
        gid: String(gid),
        members: members.filter(Boolean).toSorted().join(',') || undefined,
      })),
    ),
    ...each('user', userDifference),
    ...each('service', serviceDifference),
    ...each('setting', settingDifference),
  ];
}

function compared<Kind extends PlannedKind>(
  { before, after }: PlannedSubject<Kind>,
  fieldsOf: (state: PlannedStates[Kind]) => Fields,
): Pick<Difference, 'fields'> {
  return { fields: differingFields(before ? fieldsOf(before) : undefined, after ? fieldsOf(after) : undefined) };
}

function userDifference(subject: PlannedSubject<'user'>): Pick<Difference, 'fields'> {
  const { before, after } = subject;
  const isShadowKnown = (before === null || before.shadow !== undefined) && after?.shadow !== undefined;
  const bare = (hash = ''): string => hash.replace(/^[!*]+/, '');
  return compared(subject, ({ uid, gid, comment, home, shell, shadow }) => {
    const fields = { uid: String(uid), gid: String(gid), comment: comment || undefined, home, shell };
    if (!isShadowKnown || shadow === undefined) return fields;
    const { hash, ...ageing } = shadow;
    const state = bare(hash) === '' ? 'none' : bare(hash) === bare(before?.shadow?.hash) ? 'set' : 'new';
    const days = Object.entries(ageing).map(([name, value]) => [name, value < 0 ? undefined : String(value)]);
    const password = state !== 'none' && hash.startsWith('!') ? `${state}, locked` : state;
    return { ...fields, password, ...(before !== null && Object.fromEntries(days)) };
  });
}

function serviceDifference(subject: PlannedSubject<'service'>): Partial<Difference> & Pick<Difference, 'fields'> {
  const { before, after } = subject;
  const { fields } = compared(subject, ({ isRunning, enabled, masked }) => ({
    state: isRunning ? 'started' : 'stopped',
    enabled: enabled ? 'yes' : 'no',
    masked: masked ? 'yes' : 'no',
  }));
  const renewal = before?.isRunning && after?.isRunning ? after.renewal : undefined;
  return { fields, ...(renewal && { action: renewal }) };
}

function settingDifference({
  before,
  after,
  authorship,
}: PlannedSubject<'setting'>): Partial<Difference> & Pick<Difference, 'fields'> {
  const [old, next] = [before?.text, after?.text];
  if (old === next || after?.isUnlisted) return { fields: [], action: 'update' };
  if (authorship.isHidden || before?.isSecret || after?.isSecret) return { fields: [], diffOmitted: 'hidden' };
  if (`${old}${next}`.includes('\n')) return { fields: [], diff: Dict.from({ before: old ?? '', after: next ?? '' }) };
  return { fields: differingFields({ value: old }, { value: next }) };
}
