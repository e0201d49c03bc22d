import { type Host, ModuleError, type ModuleResult } from '@tsible/core/module';
import { makeScratch } from '../../shared/scratch.js';
import { aptGet } from './apt-get.js';
import type { AptContext } from './params.js';
import { parseSpec } from './spec.js';
import { readStatus } from './status.js';
import { compareVersions } from './version.js';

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

async function installPaths(context: AptContext, paths: readonly string[]): Promise<ModuleResult> {
  const needed: string[] = [];
  for (const path of paths) if (await isNeeded(context, path)) needed.push(path);
  if (needed.length === 0) return { changed: false, stdout: '', stderr: '', diff: {} };
  return aptGet(context, ['install', '--', ...needed]);
}

async function isNeeded({ host, params }: AptContext, path: string): Promise<boolean> {
  const argv = ['dpkg-deb', '-W', '--showformat=${Package}:${Architecture} ${Version}', path];
  const [name = '', version = ''] = (await host.runOrFail(argv, { ownPipes: false })).stdout.split(' ');
  const spec = parseSpec(name);
  const installed = (await readStatus(host, [spec.name])).find(spec).find(({ complete }) => complete);
  const order = installed === undefined ? 1 : compareVersions(version, installed.version);
  if (order < 0 && !params.force && !params.allow_downgrade) {
    throw new ModuleError('package-newer', 'A later version is already installed', { hint: 'Set allow_downgrade.' });
  }
  return order !== 0;
}
