import { posix } from 'node:path';
import {
  type Change,
  claimTemporaryPath,
  type Host,
  type Install,
  ModuleError,
  releaseTemporaryPath,
  type TemporaryFolder,
} from '@tsible/core/module';

/** A private folder on the target, for the length of a task. It holds the file `.owner`. */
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
    return await makeAt(host, await temporaryFolder(host), files);
  } catch (error) {
    if (!(error instanceof ModuleError)) throw error;
    return makeAt(host, await host.expandPath('~'), files).catch((second: unknown) => {
      throw second instanceof ModuleError ? error : second;
    });
  }
}

async function makeAt(host: Host, parent: string, files: Files): Promise<Scratch> {
  const path = claimTemporaryPath(parent);
  const remove = async (): Promise<void> => {
    releaseTemporaryPath(path);
    await host.files.change([{ kind: 'remove-temporary', path }]);
  };
  const common = { kind: 'install', replaces: undefined, attributes: { mode: 0o600 }, temporary: true } as const;
  const installs = Object.entries(files).flatMap(([name, content]): Change[] =>
    content === undefined ? [] : [{ ...common, path: `${path}/${name}`, content }],
  );
  try {
    const { temporaryFolders } = await host.files.change([{ kind: 'make-temporary', path }, ...installs]);
    await removeAbandoned(host, temporaryFolders);
  } catch (error) {
    await remove();
    throw error;
  }
  return { path, remove };
}

/** Removes abandoned directories. With `work`, those that mark it as unfinished; without, those that mark no work. */
export async function removeAbandoned(host: Host, found: readonly TemporaryFolder[], work?: string): Promise<void> {
  const abandoned = found.filter((folder) => folder.isAbandoned && folder.work === work);
  if (abandoned.length > 0) await host.files.change(abandoned.map(({ path }) => ({ kind: 'remove-temporary', path })));
}
