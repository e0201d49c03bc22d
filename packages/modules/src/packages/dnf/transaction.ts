import { posix } from 'node:path';
import type { ModuleContext, ModuleResult } from '@tsible/core/module';
import type { Transaction } from '../converge.js';
import type { DnfCli } from './cli.js';
import { withGroupIds, withProviders } from './dnf5-specs.js';
import type { DnfParams, dnfParams } from './params.js';
import { listInstalled, type RpmPackage } from './rpm.js';
import { parseTransaction, type Step } from './table.js';

type Context = ModuleContext<typeof dnfParams>;

export function nothingToDo(results: readonly string[] = []): ModuleResult {
  return { changed: false, msg: 'Nothing to do', rc: 0, results };
}

/** What changed is read from rpm's database, before and after. Only a dry run has to rely on dnf's table. */
export async function applyTransaction(
  context: Context,
  cli: DnfCli,
  wanted: Transaction<string>,
): Promise<ModuleResult> {
  const { host, params, checkMode } = context;
  const matched = cli.isDnf5 ? await forDnf5(context, cli, wanted) : wanted;
  const install = await withoutSatisfied(cli, matched.install, params);
  const before = await listInstalled(host, params.installroot);
  const steps: Step[] = [];
  for (const words of commandsFor({ ...matched, install }, params, cli.isDnf5)) {
    // A removal has nothing to download, and `download_only` promises that the host stays as it is.
    const dry = checkMode || (params.download_only && words[0]?.endsWith('remove') === true);
    steps.push(...parseTransaction(await cli.run(words, { dry })));
  }
  let results: string[];
  if (checkMode) results = predict(steps, before);
  else if (params.download_only)
    results = steps.map(({ nevra, action }) => `${action === 'remove' ? 'Removed' : 'Downloaded'}: ${nevra}`);
  else results = compare(before, await listInstalled(host, params.installroot));
  if (results.length === 0) return nothingToDo();
  const msg = checkMode ? 'Check mode: No changes made, but would have if not in check mode' : '';
  return { changed: true, msg, rc: 0, results };
}

async function forDnf5(
  { host, params }: Context,
  cli: DnfCli,
  wanted: Transaction<string>,
): Promise<Transaction<string>> {
  return {
    install: await withGroupIds(cli, wanted.install),
    upgrade: await withGroupIds(cli, wanted.upgrade),
    remove: await withProviders(host, cli, await withGroupIds(cli, wanted.remove), params.installroot),
  };
}

function commandsFor(
  { install, upgrade, remove }: Transaction<string>,
  params: DnfParams,
  isDnf5: boolean,
): string[][] {
  const { allowerasing, skip_broken, download_only, download_dir, security, bugfix, autoremove, state } = params;
  const switches = (options: Record<string, boolean>): string[] => Object.keys(options).filter((flag) => options[flag]);
  const options = [
    ...switches({ '--allowerasing': allowerasing, '--downloadonly': download_only }),
    ...(download_only && download_dir ? [`${isDnf5 ? '--setopt=destdir' : '--downloaddir'}=${download_dir}`] : []),
  ];
  const filters = switches({ '--security': security, '--bugfix': bugfix });
  const upgraded = upgrade.includes('*') ? [] : upgrade;
  return [
    ...(install.length > 0 ? [['install', ...options, ...switches({ '--skip-broken': skip_broken }), ...install]] : []),
    ...(upgrade.length > 0 ? [['upgrade', ...options, ...filters, ...upgraded]] : []),
    ...(remove.length > 0 ? [['remove', ...remove]] : []),
    ...(autoremove && [undefined, 'absent', 'removed'].includes(state) ? [['autoremove']] : []),
  ];
}

/** For a spec with a version, dnf would downgrade, or upgrade what is already in range. A dry run shows which. */
async function withoutSatisfied(cli: DnfCli, specs: readonly string[], params: DnfParams): Promise<readonly string[]> {
  const versioned = specs.filter((spec) => /-\d|[<>=]|\.rpm$/.test(spec));
  if (versioned.length === 0) return specs;
  const output = await cli.run(['install', ...(params.allowerasing ? ['--allowerasing'] : []), ...specs], {
    dry: true,
  });
  const newer = parseTransaction(output).filter(({ action }) => action === 'downgrade' && !params.allow_downgrade);
  const inRange = Array.from(
    output.matchAll(/^Package "?(\S+)-[^-]+-[^-]+ is already installed/gm),
    ([, name]) => name,
  );
  const names = [...newer.map(({ name }) => name), ...(params.state === 'latest' ? [] : inRange)];
  const isFor = (spec: string, name = ''): boolean =>
    spec.startsWith(name) && /^(-\d|\s*[<>=])/.test(spec.slice(name.length));
  return specs.filter((spec) => !names.some((name) => isFor(posix.basename(spec), name)));
}

function compare(before: readonly RpmPackage[], after: readonly RpmPackage[]): string[] {
  const only = (these: readonly RpmPackage[], others: readonly RpmPackage[]): RpmPackage[] => {
    const known = new Set(others.map(({ nevra }) => nevra));
    return these.filter(({ nevra }) => !known.has(nevra));
  };
  return describe(only(after, before), only(before, after));
}

function predict(steps: readonly Step[], before: readonly RpmPackage[]): string[] {
  const replaces = (step: Step, old: RpmPackage): boolean =>
    step.action === 'remove'
      ? step.nevra === old.nevra
      : step.action !== 'install' && step.name === old.name && step.arch === old.arch;
  const added = steps.filter(({ action }) => action !== 'remove');
  return describe(
    added,
    before.filter((old) => steps.some((step) => replaces(step, old))),
  );
}

function describe(added: readonly RpmPackage[], removed: readonly RpmPackage[]): string[] {
  return [...added.map(({ nevra }) => `Installed: ${nevra}`), ...removed.map(({ nevra }) => `Removed: ${nevra}`)];
}
