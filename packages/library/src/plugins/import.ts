import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import { ParseError, Position, reasonOf, type Source } from '@tsible/core/module';

/** Node caches a module for the life of the process, so the URL includes a hash of the file's content. */
export async function defaultExportOf(source: Source): Promise<unknown> {
  const version = createHash('sha256').update(source.text).digest('hex').slice(0, 12);
  try {
    return (await import(`${pathToFileURL(source.path)}?${version}`)).default;
  } catch (cause) {
    const line =
      cause instanceof SyntaxError
        ? await lineOfSyntaxError(source)
        : new RegExp(`\\?${version}:(\\d+)`).exec(String((cause as Error)?.stack))?.[1];
    const before = source.text.split('\n').slice(0, Number(line ?? 1) - 1);
    const position = new Position(
      source,
      before.reduce((offset, text) => offset + text.length + 1, 0),
    );
    throw new ParseError('plugin-invalid', `Could not load the plugin: ${reasonOf(cause)}`, { position, cause });
  }
}

/** An import's syntax error has no line number, but the output of `node --check` has. */
function lineOfSyntaxError({ path, text }: Source): Promise<string | undefined> {
  const type = path.endsWith('.cjs') ? 'commonjs' : 'module';
  return new Promise((resolve) => {
    const check = execFile(process.execPath, ['--check', `--input-type=${type}`], (_error, _stdout, stderr) =>
      resolve(/^\[stdin]:(\d+)/.exec(stderr)?.[1]),
    );
    check.stdin?.on('error', () => {}).end(text);
  });
}
