/** What a run must have in common with another to resume it. */
export interface Subject {
  readonly playbooks: readonly string[];
  readonly inventory: readonly string[];
  readonly limit: string;
  readonly tags: readonly string[];
  readonly skipTags: readonly string[];
  /** Absent without `--slice`. */
  readonly slice?: string | undefined;
}

const NAMES: Readonly<Record<keyof Subject, string>> = {
  playbooks: 'playbook',
  inventory: 'inventory',
  limit: '--limit',
  tags: '--tags',
  skipTags: '--skip-tags',
  slice: '--slice',
};

/** What `other` has that `own` has not, as in `no --limit and the --tags 'a'`. It is empty if they are equal. */
export function differences(other: Subject, own: Subject): string {
  return (Object.keys(NAMES) as (keyof Subject)[])
    .filter((key) => String(other[key]) !== String(own[key]))
    .map((key) => (String(other[key] ?? '') === '' ? `no ${NAMES[key]}` : `the ${NAMES[key]} '${other[key]}'`))
    .join(' and ');
}
