import { commandFailure, type Host } from '@tsible/core/module';
import type { DnfParams } from './params.js';

// Prints the package manager, then a 1 or a 0 for each spec. One call of rpm settles a list that is all installed,
// and two more settle the plain names of any other. A spec that their answers do not name is asked about alone.
const QUERY = `
command -v rpm >/dev/null || { echo 'rpm is not installed on this host.' >&2; exit 1; }
root=$1
for program in $2; do command -v "$program" >/dev/null && break; done
echo "$program"
shift 2
[ $# -gt 0 ] || exit 0
query() { rpm --root "$root" -q "$@"; }
if query --quiet -- "$@" 2>/dev/null; then for spec; do printf 1; done; exit; fi
answers=$(export LC_ALL=C; query --qf '%{NAME}\\n' -- "$@" 2>/dev/null; query --whatprovides --qf '\\n' -- "$@" 2>/dev/null)
said() { case "
$answers
" in *"
$1
"*) ;; *) false ;; esac; }
for spec; do
  case $spec in
    /*) query --quiet --whatprovides -- "$spec" ;;
    *[*?[]*) [ -n "$(query -a -- "$spec")" ] ;;
    *) if said "package $spec is not installed" && said "no package provides $spec"; then false
       else said "$spec" || query --quiet -- "$spec" || query --quiet --whatprovides -- "$spec"; fi ;;
  esac && printf 1 || printf 0
done`;

const PROGRAMS: Readonly<Record<string, string>> = { dnf5: 'dnf5', dnf4: 'dnf4 dnf' };

export interface RpmPackage {
  readonly name: string;
  readonly arch: string;
  /** `name-[epoch:]version-release.arch`, as results show it. */
  readonly nevra: string;
}

/** Groups, files, URLs and version ranges are beyond rpm's queries, so dnf has to judge them. */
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
  const result = await host.script(QUERY, [installroot, PROGRAMS[use_backend] ?? 'dnf yum', ...plain], {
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
