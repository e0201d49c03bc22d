import type { PlanChange, PlanGroup } from './data.js';
import { type Entry, entry, type PlanTone, placesOf, type Section, type Sources } from './entry.js';

type Field = PlanChange['fields'][number];

const SECTIONS: readonly (readonly [title: string, label: string, ...kinds: PlanChange['kind'][]])[] = [
  ['Files', 'file', 'file'],
  ['Packages', 'package', 'package'],
  ['Accounts', 'account', 'group', 'user'],
  ['Services', 'service', 'service'],
  ['Settings', 'setting', 'setting'],
  ['Kubernetes objects', 'object', 'object'],
  ['Commands and other tasks', 'task', 'task'],
];

const LOOKS: Readonly<Record<PlanChange['action'], readonly [mark: string, tone: PlanTone]>> = {
  create: ['+', 'add'],
  update: ['~', 'change'],
  remove: ['-', 'remove'],
  restart: ['↻', 'change'],
  reload: ['↻', 'change'],
  run: ['>', 'change'],
};

const OMISSIONS: Readonly<Record<NonNullable<PlanChange['diffOmitted']>, string>> = {
  'too-large': 'the file is too large',
  binary: 'the content is binary',
  hidden: 'no_log or diff: false hides it',
  private: 'only its owner can read the file; --diff shows it',
  unknown: 'the content is known only in a run',
  masked: 'only a secret changes',
};

/** Fields that are longer than this together get a line each. */
const LONGEST_REMARK = 70;

export function changeSections({ changes: all, answers }: PlanGroup, sources: Sources): Section[] {
  const fired = new Set(answers.filter(({ answer }) => answer === 'change').map(({ task }) => task));
  // Handlers have a section of their own, so one is repeated here only if there is more to say of it.
  const isOnlyHandler = ({ kind, fields, diff, diffOmitted, tasks }: PlanChange): boolean =>
    kind === 'task' &&
    fields.length === 0 &&
    (diff ?? diffOmitted) === undefined &&
    tasks.every((id) => fired.has(id) && sources.tasks.get(id)?.isHandler);
  const changes = all.filter((change) => !isOnlyHandler(change));
  return SECTIONS.map(([title, label, ...kinds]) => ({
    title,
    label,
    isFinding: true,
    entries: changes.filter(({ kind }) => kinds.includes(kind)).map((change) => changeEntry(change, sources)),
  }));
}

function changeEntry(change: PlanChange, sources: Sources): Entry {
  const tasks = change.tasks.flatMap((id) => sources.tasks.get(id) ?? []);
  const { kind, name, action, isCertain, variant } = change;
  const [mark, tone] = LOOKS[action];
  const fields = change.fields.flatMap((field) => fieldText(field, action));
  const isInline = fields.join(', ').length <= LONGEST_REMARK && !fields.some((field) => field.includes('\n'));
  const words = [
    ...(isCertain ? [] : ['not certain']),
    ...(action === 'restart' || action === 'reload' ? [action] : []),
    ...(isInline ? fields : []),
  ];
  return entry(mark, isCertain ? tone : 'unknown', kind === 'user' || kind === 'group' ? `${kind} ${name}` : name, {
    remark: words.join(', '),
    details: [...(isInline ? [] : fields.flatMap((field) => field.trimEnd().split('\n'))), ...omissionOf(change)],
    diff: diffLines(change.diff ?? ''),
    tasks,
    variant: kind === 'task' ? placesOf(tasks, sources.cwd).join() : variant,
  });
}

function fieldText({ name, before, after }: Field, action: PlanChange['action']): string[] {
  const shown = (value: string | undefined): string => value || '(none)';
  if (action === 'update' || (before !== undefined && action !== 'remove'))
    return [`${name} ${shown(before)} → ${shown(after)}`];
  const value = after ?? before;
  if (name === 'type') return value === undefined || value === 'file' ? [] : [value];
  return value === undefined || value === '' ? [] : [`${name} ${value}`];
}

function omissionOf({ diffOmitted, checksum }: PlanChange): string[] {
  if (diffOmitted === undefined) return [];
  return [`No diff: ${OMISSIONS[diffOmitted]}.${checksum === undefined ? '' : ` Its SHA-1 will be ${checksum}.`}`];
}

/** The entry's title already names the file, and a whole file needs no line numbers. */
function diffLines(diff: string): string[] {
  const body = diff
    .replace(/^--- before.*?\n\+\+\+ after.*?\n(?=@@)/s, '')
    .replace(/^@@ (?:-0,0 \S+|\S+ \+0,0) @@\n/, '')
    .replace(/\n\n?$/, '');
  return body === '' ? [] : body.split('\n');
}
