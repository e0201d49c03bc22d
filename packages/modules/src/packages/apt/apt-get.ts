import { ModuleError, type ModuleResult, type PlainObject, quoteShellWord } from '@tsible/core/module';
import { requireProgram } from '../../shared/program.js';
import { optionsForReading } from './lists.js';
import type { AptContext } from './params.js';
import { planAptGet } from './planned.js';
import { APT_ENV, runWithPolicy } from './policy.js';
import { noSuchPackage } from './spec.js';

/** Changes are parsed from the output, which a higher quiet level in apt.conf would suppress. */
const NOT_SILENT = 'quiet=1';
const SUMMARY = /^\d+ upgraded, \d+ newly installed, .*to remove/m;

/** Runs apt-get, or simulates it in check mode. `words` start with the verb; `keys` go into its result or its failure. */
export async function aptGet(
  context: AptContext,
  words: readonly string[],
  keys: PlainObject = {},
): Promise<ModuleResult> {
  const { plan } = context.host;
  if (plan === undefined) return runAptGet(context, words, keys);
  const simulated = await runAptGet({ ...context, checkMode: true }, words, keys).then(
    ({ stdout }) => String(stdout),
    (error: unknown) => (error instanceof ModuleError ? error : Promise.reject(error)),
  );
  return { ...(await planAptGet(context, plan, words, simulated)), ...keys };
}

async function runAptGet(context: AptContext, words: readonly string[], keys: PlainObject): Promise<ModuleResult> {
  const { diffMode, host } = context;
  const argv = ['apt-get', '-y', ...optionsForReading(host), ...commonOptions(context, words), ...words];
  const { rc, stdout, stderr, notStarted } = await runWithPolicy(context, argv);
  if (notStarted !== undefined) throw new ModuleError('apt-missing', 'apt-get is not installed on this host.');
  if (rc === 0) {
    const diff = diffMode ? { prepared: plannedChanges(stdout) } : {};
    return { changed: hasChanges(stdout), stdout, stderr, diff, ...keys };
  }
  const unknown = /^E: (?:Unable to locate package (\S+)|Package '(\S+)' has no installation candidate)/m.exec(stderr);
  if (unknown !== null) throw noSuchPackage(unknown[1] ?? unknown[2] ?? '');
  const message = `'${argv.map(quoteShellWord).join(' ')}' failed: ${stderr}`;
  throw new ModuleError('apt-failed', message, { result: { rc, stdout, stderr, ...keys } });
}

/** The result of simulating an apt-get command. */
export interface Simulation {
  /** The error message, if the command would fail. */
  readonly error: string | undefined;
  /** The new version of each package, by name. */
  readonly installed: ReadonlyMap<string, string>;
  readonly removed: readonly string[];
}

export async function simulate(context: AptContext, words: readonly string[]): Promise<Simulation> {
  const argv = [
    'apt-get',
    '-y',
    ...optionsForReading(context.host),
    ...commonOptions({ ...context, checkMode: true }, words),
    ...words,
  ];
  const { rc, stdout, stderr } = requireProgram(
    'apt-get',
    await context.host.run(argv, { env: APT_ENV, ownPipes: false, onlyReads: context.host.plan !== undefined }),
  );
  const unmet = /^The following packages have unmet.*/ms.exec(stdout)?.[0] ?? '';
  const installs = stdout.matchAll(/^Inst (\S+) (?:\[\S+\] )?\((\S+)/gm);
  return {
    error: rc === 0 ? undefined : `${unmet}${stderr}`.trim(),
    installed: new Map(Array.from(installs, ([, name = '', version = '']) => [name, version])),
    removed: Array.from(stdout.matchAll(/^(?:Remv|Purg) ([^\s:]+)/gm), ([, name = '']) => name),
  };
}

function commonOptions({ params, checkMode }: AptContext, [verb = '']: readonly string[]): string[] {
  if (verb.endsWith('clean')) return ['-o', NOT_SILENT, ...(checkMode ? ['--simulate'] : [])];
  const settings = [
    NOT_SILENT,
    ...params.dpkg_options
      .split(',')
      .flatMap((option) => (option.trim() ? [`Dpkg::Options::=--${option.trim()}`] : [])),
    `DPkg::Lock::Timeout=${params.lock_timeout}`,
    // Otherwise an unknown name with a dot or a plus is taken for a regular expression.
    'APT::Cmd::Pattern-Only=true',
    ...(params.install_recommends === undefined ? [] : [`APT::Install-Recommends=${params.install_recommends}`]),
    ...(params.default_release ? [`APT::Default-Release=${params.default_release}`] : []),
  ];
  const switches = {
    '--simulate': checkMode,
    '--force-yes': params.force,
    '--purge': params.purge && verb.endsWith('remove'),
    '--auto-remove': params.autoremove,
    '--no-remove': params.fail_on_autoremove && !verb.endsWith('remove'),
    '--allow-unauthenticated': params.allow_unauthenticated,
    '--allow-downgrades': params.allow_downgrade,
    '--allow-change-held-packages': params.allow_change_held_packages,
  };
  const chosen = Object.entries(switches).flatMap(([flag, on]) => (on ? [flag] : []));
  return [...settings.flatMap((setting) => ['-o', setting]), ...chosen];
}

/** The summary counts what apt will do. Configuring a half-installed package is counted on a line of its own. */
function hasChanges(stdout: string): boolean {
  return /[1-9]/.test(SUMMARY.exec(stdout)?.[0] ?? '') || /^\d+ not fully installed|^Del /m.test(stdout);
}

function plannedChanges(stdout: string): string {
  const lines = stdout.split('\n');
  const start = lines.findIndex((line) => line.startsWith('Reading state information'));
  const end = lines.findIndex((line) => SUMMARY.test(line));
  return lines.slice(start + 1, end < 0 ? undefined : end + 1).join('\n');
}
