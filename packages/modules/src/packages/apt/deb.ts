import { commandFailure, type Host, ModuleError, type ModuleResult } from '@tsible/core/module';
import { flagsOn } from '../../shared/options.js';
import { makeScratch } from '../../shared/scratch.js';
import { waitingForLock } from '../lock.js';
import { aptGet, simulate } from './apt-get.js';
import { noteDependsOnLists } from './lists.js';
import type { AptContext } from './params.js';
import { runWithPolicy } from './policy.js';
import { parseSpec } from './spec.js';
import { readStatus } from './status.js';
import { compareVersions } from './version.js';

/** A package file whose version is not the installed one. */
interface PackageFile {
  readonly path: string;
  readonly name: string;
  readonly isHeld: boolean;
  /** The package names in its dependency fields. With `install_recommends`, recommended packages count as needed. */
  readonly needs: readonly string[];
  readonly replaces: readonly string[];
}

const FIELDS = '${Package}:${Architecture}\\n${Version}\\n${Pre-Depends},${Depends}\\n${Recommends}\\n${Replaces}';

/** Installs package files, given by path or URL and separated by commas, with what they depend on. */
export async function installFiles(context: AptContext, deb: string): Promise<ModuleResult> {
  const { host } = context;
  const sources = deb.includes('://') ? [deb] : deb.split(',');
  // apt-get knows a file only by a path that ends in .deb.
  if (sources.every((source) => /^\/.*\.deb$/.test(source))) return installPaths(context, sources);
  const { path: folder, remove } = await makeScratch(host);
  try {
    const paths = await Promise.all(sources.map((source, index) => stage(host, source, `${folder}/${index}.deb`)));
    return await installPaths(context, paths);
  } finally {
    await remove();
  }
}

async function stage(host: Host, source: string, path: string): Promise<string> {
  const download = ['/usr/lib/apt/apt-helper', '-o', 'APT::Sandbox::User=root', 'download-file'];
  await host.runOrFail([...(source.includes('://') ? download : ['cp', '--']), source, path]);
  return path;
}

/**
 * apt-get would remove any package that conflicts with a file. Like dpkg, this removes only what the file declares that
 * it replaces.
 */
async function installPaths(given: AptContext, paths: readonly string[]): Promise<ModuleResult> {
  const { plan } = given.host;
  if (plan?.noteDependsOnPaths(paths)) throw new ModuleError('package-unknown', 'The file is not there yet.');
  const files: PackageFile[] = [];
  for (const path of paths) files.push(...(await readIfNeeded(given, path)));
  if (files.length === 0) return { changed: false, stdout: '', stderr: '', diff: {} };
  const context = withParams(given, { autoremove: false, fail_on_autoremove: false });
  const exact = withParams(context, {
    install_recommends: given.params.install_recommends ?? false,
    allow_change_held_packages: given.params.allow_change_held_packages || files.some(({ isHeld }) => isHeld),
  });
  // apt does not select a held package as a dependency by itself, even if changing it is allowed.
  const words = [
    'install',
    ...flagsOn({ '--ignore-hold': given.params.allow_change_held_packages }),
    '--',
    ...files.map(({ path }) => path),
  ];
  const { error, installed, removed } = await simulate(exact, words);
  const lost = removed.filter((name) => !files.some(({ replaces }) => replaces.includes(name)));
  if (error !== undefined || lost.length > 0) {
    noteDependsOnLists(given.host);
    plan?.noteDependsOnAll(['package'], 'It cannot be installed now, which that task may change.');
    if (given.params.force) return installByForce(context, files);
    throw new ModuleError(
      'package-conflict',
      error ?? `Installing ${given.params.deb} would remove ${lost.join(', ')}.`,
      {
        hint: 'Give the files that belong together in one task, or remove what is in the way first.',
      },
    );
  }
  const needed = [...installed].filter(
    ([name]) => files.some(({ needs }) => needs.includes(name)) && !files.some((file) => file.name === name),
  );
  await installDependencies(
    context,
    needed.map((pair) => pair.join('=')),
  );
  return aptGet(exact, words);
}

function withParams(context: AptContext, params: Partial<AptContext['params']>): AptContext {
  return { ...context, params: { ...context.params, ...params } };
}

/**
 * As in Ansible, dependencies are installed with their recommended packages, and the files are not. If the dependencies
 * cannot be installed first, they are installed with the files.
 */
async function installDependencies(context: AptContext, specs: readonly string[]): Promise<void> {
  if (specs.length === 0 || context.checkMode) return;
  const words = ['install', '--no-remove', '-o', 'APT::Get::Mark-Auto=true', '--', ...specs];
  if ((await simulate(context, words)).error === undefined) await aptGet(context, words);
}

async function installByForce(context: AptContext, files: readonly PackageFile[]): Promise<ModuleResult> {
  if (context.checkMode) return { changed: true, stdout: '', stderr: '', diff: {} };
  const options = context.params.dpkg_options
    .split(',')
    .flatMap((option) => (option.trim() ? `--${option.trim()}` : []));
  const argv = ['dpkg', ...options, '--force-all', '--install', '--', ...files.map(({ path }) => path)];
  const result = await waitingForLock(() => runWithPolicy(context, argv), {
    locked: /lock was locked by/,
    seconds: context.params.lock_timeout,
    signal: context.signal,
  });
  if (result.rc !== 0) throw commandFailure({ argv }, result);
  return { changed: true, stdout: result.stdout, stderr: result.stderr, diff: {} };
}

async function readIfNeeded({ host, params }: AptContext, path: string): Promise<PackageFile[]> {
  const { stdout } = await host.runOrFail(['dpkg-deb', '-W', `--showformat=${FIELDS}`, path], {
    ownPipes: false,
    onlyReads: true,
  });
  const [qualified = '', version = '', depends = '', recommends = '', replaces = ''] = stdout.split('\n');
  const spec = parseSpec(qualified);
  const status = await readStatus(host, [spec.name]);
  const installed = status.find(spec).find(({ complete }) => complete);
  const order = installed === undefined ? 1 : compareVersions(version, installed.version);
  if (order < 0 && !params.force && !params.allow_downgrade) {
    throw new ModuleError('package-newer', 'A later version is already installed', { hint: 'Set allow_downgrade.' });
  }
  if (order === 0) return [];
  const needs = namesIn(params.install_recommends ? `${depends},${recommends}` : depends);
  return [{ path, name: spec.name, isHeld: status.held.includes(spec.name), needs, replaces: namesIn(replaces) }];
}

function namesIn(relations: string): string[] {
  return relations.split(/[,|]/).flatMap((relation) => /[^\s(:]+/.exec(relation)?.[0] ?? []);
}
