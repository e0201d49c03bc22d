import { dirname, join } from 'node:path';
import { TsibleError } from '../errors/index.js';
import { isDirectory, listDirectory } from '../files/index.js';
import { folderOf } from './candidates.js';
import type { Context } from './context.js';
import { isCollection, readManifest } from './manifest.js';
import { COLLECTION_NAME } from './requirements.js';
import { installedVersion, metaFile } from './roles.js';

/** What one directory of a search path holds. */
interface Listing {
  readonly directory: string;
  readonly entries: readonly { readonly name: string; readonly version: string | undefined }[];
}

export function listRoles(roots: readonly string[], context: Context): Listing[] {
  return [...new Set(roots)].filter(isDirectory).map((directory) => ({
    directory,
    entries: listDirectory(directory)
      .filter((name) => metaFile(join(directory, name), 'main'))
      .map((name) => ({ name, version: installedVersion(join(directory, name), context) })),
  }));
}

export function listCollections(roots: readonly string[], context: Context): Listing[] {
  const directories = roots.map((root) => dirname(folderOf(root, 'namespace')));
  return [...new Set(directories)].filter(isDirectory).map((directory) => ({
    directory,
    entries: listDirectory(directory)
      .flatMap((namespace) => listDirectory(join(directory, namespace)).map((name) => `${namespace}.${name}`))
      .filter((name) => COLLECTION_NAME.test(name) && isDirectory(folderOf(directory, name)))
      .map((name) => ({ name, version: versionOf(folderOf(directory, name), context) })),
  }));
}

/** One damaged collection must not hide the others. */
function versionOf(folder: string, context: Context): string | undefined {
  try {
    return isCollection(folder) ? readManifest(folder, context).version : undefined;
  } catch (error) {
    if (!(error instanceof TsibleError)) throw error;
    context.warn(`The version of ${folder} is unknown. ${error.message}`);
    return undefined;
  }
}
