import { defineModule, type Module, type ModuleContext, ModuleError, type ModuleResult } from '@tsible/core/module';
import { convergePackages, packageNames, packageState, type Transaction } from '../converge.js';
import { DnfCli } from './cli.js';
import { listPackages } from './list.js';
import { dnfParams } from './params.js';
import { planDnf } from './planned.js';
import { isOpaque, isPattern, queryInstalled } from './rpm.js';
import { applyTransaction, nothingToDo } from './transaction.js';

export const dnf = defineDnf('ansible.builtin.dnf');
export const dnf5 = defineDnf('ansible.builtin.dnf5');
export const yum = defineDnf('ansible.builtin.yum');

function defineDnf(name: string): Module {
  return defineModule({
    name,
    checkMode: true,
    plans: true,
    subject: { kind: 'package', option: 'name' },
    readsAhead: true,
    params: dnfParams,
    obsolete: ['install_repoquery'],
    mutuallyExclusive: [
      ['name', 'list'],
      ['best', 'nobest'],
    ],
    run,
  });
}

async function run(context: ModuleContext<typeof dnfParams>): Promise<ModuleResult> {
  const { host, params, checkMode } = context;
  const specs = packageNames(params.name).map(checkSpec);
  const { program, installed } = await queryInstalled(host, specs, params);
  const state = packageState(params.state ?? (params.autoremove ? 'absent' : 'present'));
  const isPlain =
    params.list === undefined && !params.download_only && !params.update_only && params.installroot === '/';
  if (host.plan !== undefined && isPlain && !checkMode)
    return planDnf(host, host.plan, { ...params, specs, installed, state });
  const cli = new DnfCli(context, program);
  if (params.update_cache && !checkMode) await cli.run(['clean', 'expire-cache']);
  if (params.list !== undefined)
    return { changed: false, msg: '', results: await listPackages(cli, checkSpec(params.list)) };
  if (params.update_cache && specs.length === 0 && !params.autoremove) {
    if (!checkMode) await cli.run(['makecache']);
    return { ...nothingToDo(), msg: 'Cache updated' };
  }
  if (state === 'absent' && specs.some((spec) => spec.endsWith('.rpm')))
    throw new ModuleError('package-spec', 'Cannot remove paths -- please specify package name.');
  const onlyExisting = state === 'absent' || (state === 'latest' && params.update_only);
  // One installed match does not satisfy a pattern, since the repositories may have more.
  const patterns = onlyExisting ? [] : specs.filter((spec) => spec !== '*' && isPattern(spec));
  const has = (spec: string): boolean =>
    (installed.includes(spec) && !patterns.includes(spec)) ||
    (onlyExisting && isOpaque(spec)) ||
    (state === 'latest' && spec === '*');
  const outdated = state === 'latest' ? patterns.filter((spec) => installed.includes(spec)) : [];
  const apply = (wanted: Transaction<string>): Promise<ModuleResult> =>
    applyTransaction(context, cli, { ...wanted, upgrade: [...wanted.upgrade, ...outdated] });
  const unchanged = (): Promise<ModuleResult> | ModuleResult => {
    if (state !== 'absent') return nothingToDo();
    if (params.autoremove) return applyTransaction(context, cli, { install: [], upgrade: [], remove: [] });
    return nothingToDo(specs.map((spec) => `No match for argument: ${spec}`));
  };
  return convergePackages({ has, unchanged, apply }, onlyExisting ? specs.filter(has) : specs, state);
}

function checkSpec(spec: string): string {
  if (spec.startsWith('-')) throw new ModuleError('package-spec', `invalid package spec: ${spec}`);
  if (/\s/.test(spec) && !/^[@/]|[<>=(]/.test(spec)) {
    throw new ModuleError('package-spec', `'${spec}' looks like several packages.`, { hint: 'Write them as a list.' });
  }
  return spec;
}
