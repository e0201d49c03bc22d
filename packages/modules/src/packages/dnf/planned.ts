import { type Host, type HostPlan, type ModuleResult, PACKAGE_FOLDERS } from '@tsible/core/module';
import type { PackageState } from '../converge.js';
import {
  hasUnknownDependencies,
  noteMayBeDependency,
  noteRemovedFiles,
  noteUnknownDependencies,
  recordPackages,
} from '../planned.js';
import queryRemovalScript from './query-removal.sh';

/** A name with no version, architecture, pattern, path or group. */
const PLAIN_NAME = /^[a-z][\w+]*(?:[-.][a-z][\w+]*)*(?<!\.(?:noarch|x86_64|i686|aarch64|ppc64le|s390x|rpm))$/i;

const REMOVALS = { kind: 'setting', name: 'packages that go with removed ones' } as const;

/**
 * Judges by rpm's database alone, because even a dry run of dnf writes its caches and logs. So the packages that would
 * come with the named ones are not known.
 */
export async function planDnf(
  host: Host,
  plan: HostPlan,
  wanted: {
    readonly specs: readonly string[];
    readonly installed: readonly string[];
    readonly state: PackageState;
    readonly autoremove: boolean;
  },
): Promise<ModuleResult> {
  const { specs, installed, state, autoremove } = wanted;
  const has = (spec: string): boolean => {
    const planned = plan.find('package', spec);
    return planned === undefined ? installed.includes(spec) : planned !== null;
  };
  const due = specs.filter((spec) => has(spec) === (state === 'absent'));
  const isSure = (spec: string): boolean => PLAIN_NAME.test(spec) || (installed.includes(spec) && !/[*?[]/.test(spec));
  const mayUpgrade = state === 'latest' && specs.some((spec) => plan.find('package', spec) === undefined);
  const sure = due.filter(isSure);
  if (sure.length === 0 && (autoremove || mayUpgrade || !specs.every(isSure)))
    plan.noteUnknown('Only dnf can tell, and a plan does not run it, because even its dry run writes caches and logs.');
  const isNew = (spec: string): boolean => !installed.includes(spec) && plan.find('package', spec) === undefined;
  if (plan.all(REMOVALS.kind).has(REMOVALS.name) && !(state === 'absent' ? specs.every(isNew) : sure.some(isNew)))
    plan.noteUnknown('That task may remove more packages than it names.', REMOVALS);
  if (state === 'absent' && sure.length > 0) await noteRemovals(host, plan, sure, autoremove);
  const unsure = specs.filter((spec) => !isSure(spec));
  if (unsure.length > 0)
    plan.noteSideEffects({ mayChangeAnything: true, creates: PACKAGE_FOLDERS, mentions: unsure.join(' ') });
  for (const spec of specs.filter((one) => !has(one))) plan.noteAbsent('package', spec);
  const [before, after] = state === 'absent' ? ['', null] : [null, ''];
  await recordPackages(
    host,
    plan,
    sure.map((name) => ({ name, before, after })),
  );
  if (sure.length > 0 && state !== 'absent') noteUnknownDependencies(plan, 'The repositories must have the packages.');
  if (sure.length === 0 && state === 'absent') noteMayBeDependency(host);
  return { changed: sure.length > 0, msg: '', rc: 0, results: [] };
}

async function noteRemovals(host: Host, plan: HostPlan, specs: readonly string[], autoremove: boolean): Promise<void> {
  const { stdout } = await host.script(queryRemovalScript, specs, { onlyReads: true });
  noteRemovedFiles(plan, stdout);
  if (!autoremove && stdout.startsWith('0') && !hasUnknownDependencies(plan)) return;
  plan.record(REMOVALS.kind, REMOVALS.name, null, { text: 'unknown', isUnlisted: true });
  plan.noteAssumption('Other packages may be removed too, and dnf must allow that.');
}
