import { commandFailure, encodeLossless, type Host, ModuleError } from '@tsible/core/module';

export type Format = 'bz2' | 'gz' | 'tar' | 'xz' | 'zip';

/** They read standard input, so that the same content gives the same bytes. */
const COMPRESSORS = { bz2: 'bzip2', gz: 'gzip -n', xz: 'xz' };

const COMPRESS = 'exec $1 <"$2" >"$3"';
// A pipe would hide a failure of tar, which therefore leaves a file behind.
const TAR = `out=$1 filter=$2; shift 2
{ tar -cf - --no-recursion "$@" -T - || : >"$out.failed"; } | $filter >"$out" && [ ! -e "$out.failed" ]`;

export async function compress(
  host: Host,
  format: Exclude<Format, 'tar' | 'zip'>,
  source: string,
  output: string,
): Promise<void> {
  const result = await host.script(COMPRESS, [COMPRESSORS[format], source, output]);
  if (result.rc !== 0) throw commandFailure({ argv: [COMPRESSORS[format]] }, result);
}

/** `names` are relative to `root`. */
export async function pack(
  host: Host,
  format: Format,
  root: string,
  names: readonly string[],
  output: string,
): Promise<void> {
  const cwd = root || '.';
  const listed = (end: string): Buffer => encodeLossless(names.map((name) => name + end).join(''));
  if (format === 'zip') {
    if (names.some((name) => name.includes('\n')))
      throw new ModuleError('name-unsupported', 'zip cannot be given a name with a line break.');
    await host.runOrFail(['zip', '-q', '-X', '-nw', '-MM', output, '-@'], {
      cwd,
      stdin: listed('\n'),
      ownPipes: false,
    });
    return;
  }
  // Only GNU tar has --null, so it is kept for the names that need it.
  const isAwkward = names.some((name) => /^[-\s]|[\n\\]|\s$/.test(name));
  const args = [
    output,
    format === 'tar' ? 'cat' : COMPRESSORS[format],
    ...(isAwkward ? ['--null', '--no-unquote'] : []),
  ];
  const result = await host.script(TAR, args, { cwd, stdin: listed(isAwkward ? '\0' : '\n') });
  if (result.rc !== 0) throw commandFailure({ argv: ['tar'] }, result);
}
