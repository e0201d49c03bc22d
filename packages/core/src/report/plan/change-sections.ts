import type { PlanChange } from './data.js';
import { type Entry, entry, type PlanTone, type Section, type Sources } from './entry.js';

type Field = PlanChange['fields'][number];

const SECTIONS: readonly (readonly [title: string, label: string, ...kinds: PlanChange['kind'][]])[] = [
  ['Files', 'file', 'file'],
  ['Packages', 'package', 'package'],
  ['Accounts', 'account', 'group', 'user'],
  ['Services', 'service', 'service'],
  ['Settings', 'setting', 'setting'],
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

export function changeSections(changes: readonly PlanChange[], sources: Sources): Section[] {
  return SECTIONS.map(([title, label, ...kinds]) => ({
    title,
    label,
    isFinding: true,
    entries: changes.filter(({ kind }) => kinds.includes(kind)).map((change) => changeEntry(change, sources)),
  }));
}

function changeEntry(change: PlanChange, { tasks }: Sources): Entry {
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
    tasks: change.tasks.flatMap((id) => tasks.get(id) ?? []),
    variant,
  });
}

function fieldText({ name, before, after }: Field, action: PlanChange['action']): string[] {
  const shown = (value: string | undefined): string => (value === undefined ? '(none)' : value === '' ? '""' : value);
  if (before !== undefined && action !== 'remove') return [`${name} ${shown(before)} → ${shown(after)}`];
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
    .replace(/^--- before.*\n\+\+\+ after.*\n(?=@@)/, '')
    .replace(/^@@ (?:-0,0 \S+|\S+ \+0,0) @@\n/, '')
    .replace(/\n\n?$/, '');
  return body === '' ? [] : body.split('\n');
}
