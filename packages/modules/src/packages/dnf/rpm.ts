import { commandFailure, type Host } from '@tsible/core/module';
import type { DnfParams } from './params.js';
import queryInstalledScript from './query-installed.sh';

const PROGRAMS: Readonly<Record<string, string>> = { dnf5: 'dnf5', dnf4: 'dnf4 dnf' };

export interface RpmPackage {
  readonly name: string;
  readonly arch: string;
  /** `name-[epoch:]version-release.arch`, as results show it. */
  readonly nevra: string;
}

/** rpm cannot query groups, files, URLs or version ranges, so dnf must resolve them. */
export function isOpaque(spec: string): boolean {
  return /^@|\.rpm$|:\/\/|[<>=]/.test(spec);
}

export function isPattern(spec: string): boolean {
  return /[*?[]/.test(spec);
}

export async function queryInstalled(
  host: Host,
  specs: readonly string[],
  { installroot, use_backend }: DnfParams,
): Promise<{ readonly program: string; readonly installed: readonly string[] }> {
  const plain = specs.filter((spec) => !isOpaque(spec));
  const result = await host.script(queryInstalledScript, [installroot, PROGRAMS[use_backend] ?? 'dnf yum', ...plain], {
    onlyReads: true,
  });
  if (result.rc !== 0) throw commandFailure({ argv: ['rpm', '-q', ...plain] }, result);
  const [program = '', answers = ''] = result.stdout.split('\n');
  return { program, installed: plain.filter((_, index) => answers[index] === '1') };
}

export async function listInstalled(host: Host, root: string): Promise<RpmPackage[]> {
  const format = '%{NAME} %{ARCH} %|EPOCH?{%{EPOCH}:}:{}|%{VERSION}-%{RELEASE}\\n';
  const { stdout } = await host.runOrFail(['rpm', '--root', root, '-qa', '--qf', format], { ownPipes: false });
  const packages = Array.from(stdout.matchAll(/^(\S+) (\S+) (\S+)$/gm), ([, ...fields]) => rpmPackage(fields));
  return packages.filter(({ name }) => name !== 'gpg-pubkey');
}

export function rpmPackage([name = '', arch = '', version = '']: readonly (string | undefined)[]): RpmPackage {
  return { name, arch, nevra: `${name}-${version.replace(/^0:/, '')}.${arch}` };
}
