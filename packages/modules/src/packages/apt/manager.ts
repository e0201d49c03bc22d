import { globToRegExp, type Host, ModuleError, type ModuleResult } from '@tsible/core/module';
import { flagWith } from '../../shared/options.js';
import { convergePackages, type PackageState } from '../converge.js';
import { noteMayBeDependency } from '../planned.js';
import { aptGet } from './apt-get.js';
import type { CacheKeys } from './cache.js';
import { noteDependsOnLists, optionsForReading } from './lists.js';
import type { AptContext } from './params.js';
import { APT_ENV } from './policy.js';
import { acceptsVersion, isPattern, noSuchPackage, qualifiedName, type Spec } from './spec.js';
import { readStatus, type Status } from './status.js';

/** What `apt-cache policy` says of one package. */
interface Policy {
  readonly heading: string;
  readonly candidate: string | undefined;
}

export function removePackages(context: AptContext, specs: readonly Spec[], status: Status): Promise<ModuleResult> {
  const { purge } = context.params;
  const removable = (spec: Spec): string[] =>
    status
      .find(spec)
      .flatMap(({ name, settingsOnly }) => (purge || !settingsOnly ? [qualifiedName({ ...spec, name })] : []));
  const manager = {
    has: (spec: Spec) => removable(spec).length > 0,
    apply: ({ remove }: { remove: readonly Spec[] }) => aptGet(context, ['remove', '--', ...remove.flatMap(removable)]),
    unchanged() {
      const { plan } = context.host;
      const gone = purge ? specs.find(({ name }) => plan?.find('package', name) === null) : undefined;
      if (gone) plan?.noteUnknown('That task may leave its configuration.', { kind: 'package', name: gone.name });
      noteMayBeDependency(context.host);
      return { changed: false };
    },
  };
  return convergePackages(manager, specs, 'absent');
}

export async function installPackages(
  context: AptContext,
  written: readonly Spec[],
  { state, status, cache }: { state: PackageState; status: Status; cache: CacheKeys },
): Promise<ModuleResult> {
  const { host, params, checkMode } = context;
  const has = (spec: Spec): boolean => status.find(spec).some(({ complete }) => complete);
  const anyVersion = (spec: Spec): Spec => ({ ...spec, exactly: undefined, atLeast: undefined });
  const named = await expandPatterns(host, written);
  const passedOver = named.filter((spec) => params.only_upgrade && !has(anyVersion(spec)));
  await checkKnown(host, passedOver);
  const specs = named.filter((spec) => !passedOver.includes(spec));
  const result = await convergePackages(
    {
      has,
      async apply({ install, upgrade }) {
        if (install.length === 0 && (await areNewest(context, upgrade, status))) {
          noteDependsOnLists(host);
          return { changed: false, ...cache };
        }
        await checkCandidates(host, install);
        // A virtual package looks absent to dpkg, and its provider must not be upgraded for that.
        const keepVersions = state === 'present' && !install.some((spec) => has(anyVersion(spec)));
        const options = keepVersions ? ['--no-upgrade'] : [];
        return aptGet(context, ['install', ...options, '--', ...[...install, ...upgrade].map(argumentFor)], cache);
      },
      unchanged: () => ({ changed: false, ...cache }),
    },
    specs,
    state,
  );
  // A package that the playbook names is marked as manually installed, even if it came as a dependency.
  // `status` has no marks for the names that a pattern matched.
  const names = specs.map(({ name }) => name);
  const marks = written.some(isPattern) ? await readStatus(host, names) : status;
  const automatic = specs.filter((spec) => has(spec) && marks.automatic.includes(spec.name)).map(qualifiedName);
  if (automatic.length > 0 && !checkMode && host.plan === undefined) await markManual(context, automatic);
  return result;
}

/**
 * If all are the newest, apt-get is skipped, since it would also act on `autoremove` and fail on any broken package.
 */
async function areNewest({ host, params }: AptContext, specs: readonly Spec[], status: Status): Promise<boolean> {
  const policies = await readPolicies(host, specs, params.default_release);
  return specs.every((spec) => status.find(spec).some(({ version }) => version === candidateOf(spec, policies)));
}

/** apt leaves the host's own architecture out of a heading. */
function candidateOf(spec: Spec, policies: readonly Policy[]): string | undefined {
  const policy =
    policies.find(({ heading }) => heading === qualifiedName(spec)) ??
    policies.find(({ heading }) => heading.split(':')[0] === spec.name);
  return policy?.candidate;
}

function argumentFor(spec: Spec): string {
  return spec.exactly === undefined ? qualifiedName(spec) : `${qualifiedName(spec)}=${spec.exactly}`;
}

async function markManual({ host, warn }: AptContext, names: readonly string[]): Promise<void> {
  const { rc, stderr } = await host.run(['apt-mark', 'manual', '--', ...names], { env: APT_ENV });
  if (rc !== 0) warn(`Could not mark ${names.join(', ')} as manually installed: ${stderr.trim()}`);
}

async function expandPatterns(host: Host, specs: readonly Spec[]): Promise<readonly Spec[]> {
  if (!specs.some(isPattern)) return specs;
  noteDependsOnLists(host);
  const listing = await host.runOrFail(['apt-cache', ...optionsForReading(host), 'pkgnames'], { onlyReads: true });
  const available = listing.stdout.split('\n').filter(Boolean).sort();
  return specs.flatMap((spec) => {
    if (!isPattern(spec)) return [spec];
    const pattern = globToRegExp(spec.name);
    const names = available.filter((name) => pattern.test(name));
    if (names.length === 0) throw new ModuleError('package-unknown', `No package(s) matching '${spec.name}' available`);
    return names.map((name) => ({ ...spec, name }));
  });
}

/** A misspelt name must fail, and not be treated as a package that needs no upgrade. */
async function checkKnown(host: Host, specs: readonly Spec[]): Promise<void> {
  const policies = await readPolicies(host, specs);
  const unknown = specs.find(({ name }) => !policies.some(({ heading }) => heading.split(':')[0] === name));
  if (unknown === undefined) return;
  noteDependsOnLists(host);
  throw noSuchPackage(unknown.name);
}

/** apt-get has no syntax for a minimum version, so the candidates are checked here. */
async function checkCandidates(host: Host, specs: readonly Spec[]): Promise<void> {
  const bounded = specs.filter(({ atLeast }) => atLeast !== undefined);
  const policies = await readPolicies(host, bounded);
  for (const spec of bounded) {
    const candidate = candidateOf(spec, policies);
    if (candidate === undefined || !acceptsVersion(spec, candidate)) {
      noteDependsOnLists(host);
      throw new ModuleError('package-unknown', `no available installation candidate for ${spec.name}>=${spec.atLeast}`);
    }
  }
}

async function readPolicies(host: Host, specs: readonly Spec[], release?: string): Promise<Policy[]> {
  if (specs.length === 0) return [];
  const { stdout } = await host.runOrFail(
    ['apt-cache', ...optionsForReading(host), ...flagWith('-t', release), 'policy', '--', ...specs.map(qualifiedName)],
    { env: APT_ENV, onlyReads: true },
  );
  return Array.from(stdout.matchAll(/^(\S+):\n((?: .*\n?)*)/gm), ([, heading = '', body = '']) => ({
    heading,
    candidate: /^ +Candidate: (\d\S*)/m.exec(body)?.[1],
  }));
}
