import { globToRegExp, type Host, ModuleError, type ModuleResult } from '@tsible/core/module';
import { convergePackages, type PackageState } from '../converge.js';
import { APT_ENV, aptGet } from './apt-get.js';
import type { CacheKeys } from './cache.js';
import type { AptContext } from './params.js';
import { acceptsVersion, isPattern, noSuchPackage, qualifiedName, type Spec } from './spec.js';
import type { Status } from './status.js';

export function removePackages(context: AptContext, specs: readonly Spec[], status: Status): Promise<ModuleResult> {
  const { purge, autoremove } = context.params;
  const removable = (spec: Spec): string[] =>
    status
      .find(spec)
      .flatMap(({ name, settingsOnly }) => (purge || !settingsOnly ? [qualifiedName({ ...spec, name })] : []));
  const manager = {
    has: (spec: Spec) => removable(spec).length > 0,
    apply: ({ remove }: { remove: readonly Spec[] }) => aptGet(context, ['remove', '--', ...remove.flatMap(removable)]),
    unchanged: () => (autoremove ? aptGet(context, ['autoremove']) : { changed: false }),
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
  // A package that the playbook names is wanted for its own sake, also if it came as a dependency.
  const automatic = specs.filter((spec) => has(spec) && status.automatic.includes(spec.name)).map(qualifiedName);
  if (automatic.length > 0 && !checkMode) await markManual(context, automatic);
  return result;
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
  const available = (await host.runOrFail(['apt-cache', 'pkgnames'])).stdout.split('\n').filter(Boolean).sort();
  return specs.flatMap((spec) => {
    if (!isPattern(spec)) return [spec];
    const pattern = globToRegExp(spec.name);
    const names = available.filter((name) => pattern.test(name));
    if (names.length === 0) throw new ModuleError('package-unknown', `No package(s) matching '${spec.name}' available`);
    return names.map((name) => ({ ...spec, name }));
  });
}

/** A misspelt name must not pass for a package that needs no upgrade. */
async function checkKnown(host: Host, specs: readonly Spec[]): Promise<void> {
  if (specs.length === 0) return;
  const { stdout } = await host.runOrFail(['apt-cache', 'policy', '--', ...specs.map(qualifiedName)], { env: APT_ENV });
  const unknown = specs.find(({ name }) => !`\n${stdout}`.includes(`\n${name}:`));
  if (unknown !== undefined) throw noSuchPackage(unknown.name);
}

/** apt-get has no way to ask for a least version. */
async function checkCandidates(host: Host, specs: readonly Spec[]): Promise<void> {
  for (const spec of specs.filter(({ atLeast }) => atLeast !== undefined)) {
    const { stdout } = await host.runOrFail(['apt-cache', 'policy', '--', qualifiedName(spec)], { env: APT_ENV });
    const candidate = /^ +Candidate: (\d\S*)/m.exec(stdout)?.[1];
    if (candidate === undefined || !acceptsVersion(spec, candidate)) {
      throw new ModuleError('package-unknown', `no available installation candidate for ${spec.name}>=${spec.atLeast}`);
    }
  }
}
