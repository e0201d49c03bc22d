import { posix } from 'node:path';
import { type Host, type HostPlan, ModuleError, PACKAGE_FOLDERS } from '@tsible/core/module';

/** One package that a transaction changes. A version is null where it is absent, and empty where it is not known. */
export interface PackageChange {
  readonly name: string;
  readonly before: string | null;
  readonly after: string | null;
}

/** Records a transaction under `--plan`. What the packages bring with them, or take away, is not known. */
export async function recordPackages(host: Host, plan: HostPlan, changes: readonly PackageChange[]): Promise<void> {
  if (changes.length === 0) return;
  await requireRoot(host);
  const state = (version: string | null): { version: string } | null => (version === null ? null : { version });
  for (const { name, before, after } of changes) plan.record('package', name, state(before), state(after));
  const added = changes.filter(({ after }) => after !== null).map(({ name }) => name);
  plan.noteSideEffects({
    mayChangeAnything: true,
    creates: added.length > 0 ? PACKAGE_FOLDERS : [],
    mentions: added.join(' '),
  });
  plan.noteUnknownResult('What the package manager prints is not known.');
}

/** The files of a package that goes are unknown afterwards, since its configuration may stay. */
export function noteRemovedFiles(plan: HostPlan, listing: string): void {
  const paths = listing.match(/^\/.+/gm) ?? [];
  const folders = new Set(paths.map((path) => posix.dirname(path)));
  plan.noteSideEffects({ rewrites: paths.filter((path) => path !== '/.' && !folders.has(path)) });
}

export async function requireRoot(host: Host): Promise<void> {
  if ((await host.identity()).uid !== 0)
    throw new ModuleError('package-denied', 'Only root can change packages.', { hint: 'The task may need become.' });
}

const DEPENDENCIES = { kind: 'setting', name: 'dependencies of new packages' } as const;

/** For new packages that the package manager could not be asked about. */
export function noteUnknownDependencies(plan: HostPlan, assumption: string): void {
  plan.noteAssumption(`${assumption} What these depend on is not known.`);
  plan.record(DEPENDENCIES.kind, DEPENDENCIES.name, null, { text: 'unknown', isUnlisted: true });
}

export function hasUnknownDependencies(plan: HostPlan): boolean {
  return plan.all(DEPENDENCIES.kind).has(DEPENDENCIES.name);
}

/** For a task that finds nothing to remove. */
export function noteMayBeDependency({ plan }: Host): void {
  if (plan && hasUnknownDependencies(plan))
    plan.noteUnknown('It may come as a dependency of what that task installs.', DEPENDENCIES);
}
