// apt's package lists under `--plan`, which does not refresh them.
import type { Host, HostPlan } from '@tsible/core/module';

const LISTS = { kind: 'setting', name: "apt's package lists" } as const;

/** apt rebuilds its caches and logs its solver's input even when it only reads. */
const WITHOUT_WRITES = ['Dir::Cache::pkgcache=', 'Dir::Cache::srcpkgcache=', 'Dir::Log::Planner='];

export function optionsForReading({ plan }: Host): string[] {
  return plan === undefined ? [] : WITHOUT_WRITES.flatMap((setting) => ['-o', setting]);
}

export function recordRefresh(plan: HostPlan): void {
  plan.record(LISTS.kind, LISTS.name, { text: 'current' }, { text: 'refreshed', isUnlisted: true });
}

/** Whether the run will have refreshed the lists by now, so that the real host's may be out of date. */
export function willBeRefreshed({ plan }: Host): boolean {
  return plan?.all(LISTS.kind).has(LISTS.name) ?? false;
}

/** For an answer that newer lists could change. */
export function noteDependsOnLists(host: Host): void {
  if (willBeRefreshed(host))
    host.plan?.noteUnknown('It depends on the package lists, which a plan does not refresh.', LISTS);
}
