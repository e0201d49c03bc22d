import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { type Change, type Host, type Install, ModuleError } from '@tsible/core/module';

/** A private folder on the target, for the length of a task. */
export interface Scratch {
  readonly path: string;
  remove(): Promise<void>;
}

/** The first folder that the environment names and that can be written to, as in Python. */
export async function temporaryFolder(host: Host): Promise<string> {
  const { env, cwd } = await host.identity();
  const named = [env.TMPDIR, env.TEMP, env.TMP].flatMap((path) => (path ? { path } : []));
  const candidates = named.length === 0 ? [] : (await host.files.inspect(named)).files;
  return posix.resolve(cwd, candidates.find(({ isDirectory, writable }) => isDirectory && writable)?.path ?? '/tmp');
}

type Files = Readonly<Record<string, Install['content'] | undefined>>;

/** Makes the folder with the given files in it: in the user's home, if the temporary folder is read-only or full. */
export async function makeScratch(host: Host, files: Files = {}): Promise<Scratch> {
  try {
    return await makeAt(host, posix.join(await temporaryFolder(host), `tsible-${randomUUID()}`), files);
  } catch (error) {
    if (!(error instanceof ModuleError)) throw error;
    return makeAt(host, await host.expandPath(`~/.tsible-${randomUUID()}`), files).catch((second: unknown) => {
      throw second instanceof ModuleError ? error : second;
    });
  }
}

async function makeAt(host: Host, path: string, files: Files): Promise<Scratch> {
  const remove = async (): Promise<void> => {
    await host.files.change([{ kind: 'remove', path }]);
  };
  const installs = Object.entries(files).flatMap(([name, content]): Change[] =>
    content === undefined
      ? []
      : [{ kind: 'install', path: `${path}/${name}`, content, replaces: undefined, attributes: { mode: 0o600 } }],
  );
  try {
    await host.files.change([{ kind: 'reserve', path, folder: true }, ...installs]);
  } catch (error) {
    await remove();
    throw error;
  }
  return { path, remove };
}
