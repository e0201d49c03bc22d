import { answerSections, problemSections } from './answer-sections.js';
import { changeSections } from './change-sections.js';
import type { PlanData, PlanGroup, Verdict } from './data.js';
import { type Entry, entry, keyOfEntry, type PlanTone, type Section, sourcesOf, withName } from './entry.js';
import { gistOf } from './headlines.js';

/** What a report says of one group, in any format. */
export interface GroupOutline {
  readonly hosts: readonly string[];
  readonly tone: PlanTone;
  readonly gist: string;
  /** Sentences of our own, which come before the sections. */
  readonly lead: readonly string[];
  readonly sections: readonly Section[];
}

export const VERDICT_TONES: Readonly<Record<Verdict, PlanTone>> = {
  'nothing-to-do': 'add',
  changes: 'change',
  'cannot-tell': 'unknown',
  fails: 'error',
};

/** In a diff longer than this, a reader could not spot the lines that differ from another group's. */
const SHORT_DIFF = 10;

/** Returns a function that gives every section of a group, even if empty, with the placeholder in its texts. */
export function sectionMaker(plan: PlanData, cwd: string): (group: PlanGroup) => Section[] {
  const sources = sourcesOf(plan.tasks, cwd);
  const changing = new Set<number>();
  for (const { changes } of Object.values(plan.hosts))
    for (const { tasks } of changes) for (const id of tasks) changing.add(id);
  return (group) => [
    ...problemSections(group, sources),
    ...changeSections(group, sources),
    ...answerSections(group, changing, sources),
  ];
}

/** Outlines each group when it is asked for. One that is close to the first shows only what sets it apart. */
export function* outlinesOf(plan: PlanData, cwd: string): Generator<GroupOutline> {
  const sectionsOf = sectionMaker(plan, cwd);
  let first: Map<string, Keyed> | undefined;
  for (const group of plan.groups) {
    const whole = sectionsOf(group).filter(({ entries }) => entries.length > 0);
    const apart = first && differences(whole, first);
    first ??= keyed(whole);
    const [only] = group.hosts.length === 1 ? group.hosts : [];
    const sections = (apart ?? whole).map((section) =>
      only === undefined
        ? section
        : { ...section, entries: section.entries.map((one) => withName(one, plan.placeholder, only)) },
    );
    const hasPlaceholder = sections.some(({ entries }) =>
      entries.some((one) => keyOfEntry(one).includes(plan.placeholder)),
    );
    const lead = [
      ...(hasPlaceholder ? [`${plan.placeholder} stands for each host's own name.`] : []),
      ...(apart === undefined ? [] : ['The same as group 1, except:']),
    ];
    yield {
      hosts: group.hosts,
      tone: VERDICT_TONES[group.verdict],
      gist: gistOf(group, plan.isInterrupted),
      lead,
      sections,
    };
  }
}

interface Keyed {
  readonly section: Section;
  readonly one: Entry;
}

const subjectIn = (section: Section, one: Entry): string =>
  `${section.title} ${one.title} ${typeof one.variant === 'string' ? one.variant : ''}`;

function keyed(sections: readonly Section[]): Map<string, Keyed> {
  const all = new Map<string, Keyed>();
  const repeats = new Map<string, number>();
  for (const section of sections) {
    for (const one of section.entries) {
      const key = section.title + keyOfEntry(one);
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      all.set(`${repeats.get(key)} ${key}`, { section, one });
    }
  }
  return all;
}

/** Undefined unless the groups share at least as many findings as they differ in. */
function differences(sections: readonly Section[], first: ReadonlyMap<string, Keyed>): Section[] | undefined {
  const own = keyed(sections);
  const [extra, missing] = [onlyIn(own, first), onlyIn(first, own)];
  const theirs = new Map(missing.map(({ section, one }) => [subjectIn(section, one), one]));
  const replaced = new Set(extra.map(({ section, one }) => subjectIn(section, one)));
  const lacking = missing.filter(({ section, one }) => !replaced.has(subjectIn(section, one)));
  const findings = (all: Iterable<Keyed>): number => [...all].filter(({ section }) => section.isFinding).length;
  const differing = findings(extra) + findings(lacking);
  if (differing === 0 || findings(own.values()) - findings(extra) < differing) return undefined;
  const changed = sections.map((section) => ({
    ...section,
    entries: extra
      .filter((found) => found.section === section)
      // That another number of tasks rests on an assumption is not worth a line.
      .filter(({ one }) => section.label !== 'assumption' || !theirs.has(subjectIn(section, one)))
      .map(({ one }) => (section.isFinding ? contrasted(one, theirs.get(subjectIn(section, one))) : one)),
  }));
  const absent = lacking.map(({ section, one }) =>
    entry('·', 'quiet', one.title, { remark: section.label, tasks: one.tasks }),
  );
  return [...changed, { title: 'Only in group 1', label: 'absent', isFinding: true, entries: absent }].filter(
    ({ entries }) => entries.length > 0,
  );
}

function onlyIn(some: ReadonlyMap<string, Keyed>, others: ReadonlyMap<string, Keyed>): Keyed[] {
  return [...some].filter(([key]) => !others.has(key)).map(([, found]) => found);
}

/** Says how an entry differs from the first group's entry on the same subject. */
function contrasted(one: Entry, theirs: Entry | undefined): Entry {
  const said = (words: string): Entry => ({ ...one, remark: one.remark === '' ? words : `${one.remark}, ${words}` });
  if (theirs === undefined) return said('not in group 1');
  const known = new Set(theirs.diff);
  const lines = one.diff.filter((line) => !known.has(line) && !line.startsWith('@@'));
  const isBuried = one.diff.length > SHORT_DIFF && lines.length > 0 && lines.length <= SHORT_DIFF / 2;
  const details = isBuried ? lines.map((line) => `Only here: ${line}`) : [];
  return { ...said('unlike group 1'), details: [...one.details, ...details] };
}
