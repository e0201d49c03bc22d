import type { PlanData } from './data.js';
import { type Entry, keyOfEntry, withName } from './entry.js';
import { sectionMaker } from './outline.js';
import { remembered } from './text-ids.js';

/** An entry of a report, with all the hosts that it holds for. */
export interface PlanFinding extends Entry {
  readonly section: string;
  readonly label: string;
  readonly hosts: readonly string[];
}

type Merged = PlanFinding & { readonly hosts: string[] };

/** A plan by subject in place of by host: each entry once, whichever groups have it. Variants are next to each other. */
export function findingsOf(plan: PlanData, cwd: string): PlanFinding[] {
  const sectionsOf = sectionMaker(plan, cwd);
  /** By section, by title, and by what the entry says. */
  const found = new Map<string, Map<string, Map<string, Merged>>>();
  for (const group of plan.groups) {
    for (const { title: section, label, entries } of sectionsOf(group)) {
      const subjects = remembered(found, section, () => new Map<string, Map<string, Merged>>());
      const merged = entries.map((one) => {
        const variants = remembered(subjects, one.title, () => new Map<string, Merged>());
        return remembered(variants, keyOfEntry(one), (): Merged => ({ ...one, section, label, hosts: [] }));
      });
      for (const finding of new Set(merged)) for (const host of group.hosts) finding.hosts.push(host);
    }
  }
  return [...found.values()]
    .flatMap((subjects) => [...subjects.values()])
    .flatMap((variants) => [...variants.values()].sort((a, b) => b.hosts.length - a.hosts.length))
    .map((finding) => withOnlyName(finding, plan.placeholder));
}

/** What holds for one host needs no placeholder. */
export function withOnlyName(finding: PlanFinding, placeholder: string): PlanFinding {
  const [host, other] = finding.hosts;
  return host === undefined || other !== undefined ? finding : { ...finding, ...withName(finding, placeholder, host) };
}
