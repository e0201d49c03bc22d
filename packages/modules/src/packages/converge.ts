import type { ModuleResult } from '@tsible/core/module';

export type PackageState = 'present' | 'latest' | 'absent';

/** `installed` and `removed` are the older words, which apt has dropped and real playbooks still use. */
export const PACKAGE_STATES = ['absent', 'installed', 'latest', 'present', 'removed'] as const;

/** The packages that a task changes. `absent` fills `remove`, and other states fill one or both of the other lists. */
export interface Transaction<Spec> {
  readonly install: readonly Spec[];
  readonly upgrade: readonly Spec[];
  readonly remove: readonly Spec[];
}

export interface PackageManager<Spec> {
  /** Whether the host has what the spec asks for, from a query that is already made. */
  has(spec: Spec): boolean;
  /** Runs the package manager, which is slow, and says whether anything changed. */
  apply(transaction: Transaction<Spec>): Promise<ModuleResult>;
  unchanged(): Promise<ModuleResult> | ModuleResult;
}

export function packageState(state: (typeof PACKAGE_STATES)[number]): PackageState {
  if (state === 'installed') return 'present';
  return state === 'removed' ? 'absent' : state;
}

/** Runs the package manager only if the host's package database shows that something may need to change. */
export async function convergePackages<Spec>(
  manager: PackageManager<Spec>,
  specs: readonly Spec[],
  state: PackageState,
): Promise<ModuleResult> {
  const present = specs.filter((spec) => manager.has(spec));
  const transaction = {
    install: state === 'absent' ? [] : specs.filter((spec) => !present.includes(spec)),
    upgrade: state === 'latest' ? present : [],
    remove: state === 'absent' ? present : [],
  };
  const idle = Object.values(transaction).every((list) => list.length === 0);
  return idle ? manager.unchanged() : manager.apply(transaction);
}

/** Output in English, which is parsed; and UTF-8, since packages take their default locale from it. */
export const PARSABLE_LOCALE = { LC_ALL: 'C.UTF-8', LANG: 'C.UTF-8', LANGUAGE: 'C' };

/** A list may hold several names in one string, as old playbooks write them. */
export function packageNames(names: readonly string[] = []): string[] {
  return names.flatMap((name) => name.split(',')).flatMap((name) => name.trim() || []);
}
