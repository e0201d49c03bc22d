import { commandFailure, encodeLossless, type Host } from '@tsible/core/module';
import compressScript from './compress.sh';
import createTarScript from './create-tar.sh';

export type Format = 'bz2' | 'gz' | 'tar' | 'xz' | 'zip';

/** The compressors read stdin, so that the output has no file name or time and is reproducible. */
const COMPRESSORS = { bz2: 'bzip2', gz: 'gzip -n', xz: 'xz' };

/** Well below what any kernel allows for a program's arguments. */
const ARGUMENT_BYTES = 100_000;

export async function compress(
  host: Host,
  format: Exclude<Format, 'tar' | 'zip'>,
  source: string,
  output: string,
): Promise<void> {
  const result = await host.script(compressScript, [COMPRESSORS[format], source, output]);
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
  const listed = (some: readonly string[], end: string): Buffer =>
    encodeLossless(some.map((name) => name + end).join(''));
  if (format === 'zip') {
    // zip's list on stdin cannot hold a line break, and a lone dash means stdin.
    const isAwkward = (name: string): boolean => /[\r\n]|^-$/.test(name);
    const awkward = names.filter(isAwkward).map((name) => `./${name}`);
    await host.runOrFail(['zip', '-q', '-X', '-nw', '-MM', output, '-@', ...awkward], {
      cwd,
      stdin: listed(
        names.filter((name) => !isAwkward(name)),
        '\n',
      ),
      ownPipes: false,
    });
    return;
  }
  // busybox may lack -T. GNU tar needs it for very many names, for none, and for one with a backslash.
  const list = listed(names, '\0');
  const needsList = list.length === 0 || list.length > ARGUMENT_BYTES || list.includes('\\');
  const members = needsList ? ['--null', '--no-unquote', '-T', '-'] : ['--', ...names];
  const args = [output, format === 'tar' ? 'cat' : COMPRESSORS[format], ...members];
  const result = await host.script(createTarScript, args, { cwd, stdin: needsList ? list : undefined });
  if (result.rc !== 0) throw commandFailure({ argv: ['tar'] }, result);
}
