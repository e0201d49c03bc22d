import { defineModule, ModuleError, type ModuleResult } from '@tsible/core/module';
import { packageNames, packageState } from '../converge.js';
import { aptGet } from './apt-get.js';
import { type CacheKeys, refreshCache } from './cache.js';
import { installFiles } from './deb.js';
import { installPackages, removePackages } from './manager.js';
import { type AptContext, type AptParams, aptParams } from './params.js';
import { noSuchPackage, parseSpec, qualifiedName, type Spec } from './spec.js';
import { readStatus, type Status } from './status.js';

export const apt = defineModule({
  name: 'ansible.builtin.apt',
  installsPackages: true,
  checkMode: true,
  plans: true,
  subject: { kind: 'package', option: 'name' },
  readsAhead: true,
  params: aptParams,
  mutuallyExclusive: [['deb', 'name']],
  async run(context) {
    const { params, host } = context;
    const { specs, upgrade } = readRequest(params);
    const names = specs.map(({ name }) => name);
    const status = await readStatus(host, names, { clock: params.cache_valid_time > 0 });
    const cleaned = params.clean ? { ...(await aptGet(context, ['clean'])), changed: true } : undefined;
    const cache = await refreshCache(context, status);
    if (upgrade !== 'no') return upgradeAll(context, upgrade);
    if (params.deb) return installFiles(context, params.deb);
    if (specs.length > 0 || params.state === 'fixed') return actOnPackages(context, specs, status, cache);
    if (params.autoremove || params.autoclean) return tidy(context);
    if (cache.cache_updated || cleaned) host.plan?.noteEveryRun("It only refreshes or cleans apt's cache.");
    return cleaned ?? { changed: cache.cache_updated, ...cache };
  },
});

function readRequest({ name, state, upgrade, deb }: AptParams): { specs: Spec[]; upgrade: AptParams['upgrade'] } {
  if (name?.includes('') && state !== 'absent' && state !== 'removed') throw noSuchPackage('');
  const names = packageNames(name);
  const everything = state === 'latest' && names.includes('*');
  if (names.length > (everything ? 1 : 0) && (everything || upgrade !== 'no')) {
    throw new ModuleError('option-conflict', 'Packages cannot be named in a task that upgrades all of them.');
  }
  if (deb && state !== 'present' && state !== 'installed') {
    throw new ModuleError('option-conflict', 'deb only supports state=present');
  }
  return everything ? { specs: [], upgrade: 'yes' } : { specs: names.map(parseSpec), upgrade };
}

function actOnPackages(
  context: AptContext,
  specs: readonly Spec[],
  status: Status,
  cache: CacheKeys,
): Promise<ModuleResult> {
  const { state } = context.params;
  const names = specs.map(qualifiedName);
  if (state === 'build-dep') return aptGet(context, ['build-dep', '--', ...names], cache);
  if (state === 'fixed') return aptGet(context, ['install', '--fix-broken', '--', ...names], cache);
  if (packageState(state) === 'absent') return removePackages(context, specs, status);
  return installPackages(context, specs, { state: packageState(state), status, cache });
}

async function upgradeAll(context: AptContext, mode: AptParams['upgrade']): Promise<ModuleResult> {
  const verb = mode === 'dist' || mode === 'full' ? ['dist-upgrade'] : ['upgrade', '--with-new-pkgs'];
  const result = await aptGet(context, verb);
  return { ...result, msg: result.stdout, diff: result.changed ? result.diff : undefined };
}

async function tidy(context: AptContext): Promise<ModuleResult> {
  const { autoremove, autoclean } = context.params;
  const removed = autoremove ? await aptGet(context, ['autoremove']) : {};
  const cleaned = autoclean ? await aptGet(context, ['autoclean']) : {};
  return { ...cleaned, ...removed, changed: Boolean(removed.changed || cleaned.changed) };
}
