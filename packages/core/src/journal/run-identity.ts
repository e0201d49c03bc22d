/** What two runs must have in common for one to resume the other. */
export interface RunIdentity {
  readonly playbooks: readonly string[];
  readonly inventory: readonly string[];
  readonly limit: string;
  readonly tags: readonly string[];
  readonly skipTags: readonly string[];
  /** Absent without `--slice`. */
  readonly slice?: string | undefined;
}

const NAMES: Readonly<Record<keyof RunIdentity, string>> = {
  playbooks: 'playbook',
  inventory: 'inventory',
  limit: '--limit',
  tags: '--tags',
  skipTags: '--skip-tags',
  slice: '--slice',
};

/** Describes how `other` differs from `own`, as in `no --limit and the --tags 'a'`. Empty if they are equal. */
export function differences(other: RunIdentity, own: RunIdentity): string {
  return (Object.keys(NAMES) as (keyof RunIdentity)[])
    .filter((key) => String(other[key]) !== String(own[key]))
    .map((key) => (String(other[key] ?? '') === '' ? `no ${NAMES[key]}` : `the ${NAMES[key]} '${other[key]}'`))
    .join(' and ');
}
