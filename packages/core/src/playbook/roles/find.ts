import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { didYouMean, ParseError, TsibleError } from '../../errors/index.js';
import {
  exists,
  expandHome,
  isDirectory,
  isFile,
  listDirectory,
  mergeDefinitions,
  variableFiles,
  YAML_EXTENSIONS,
} from '../../files/index.js';
import { expandVariables } from '../../text/index.js';
import type { Dict, Raw } from '../../values/index.js';
import type { Loading } from '../load/environment.js';
import type { Context, Role } from '../model.js';

export type RolePlace = Pick<Role, 'name' | 'shortName' | 'collection' | 'path'>;

export function findRole(name: string, { collections, role }: Context, { env, play }: Loading): RolePlace {
  const member = env.collections.role(name, collections);
  if (member !== undefined) return { ...member, name: `${member.collection}.${member.name}`, shortName: member.name };
  const siblings = role === undefined ? [] : [dirname(role.path)];
  const search = [...new Set([join(play.directory, 'roles'), ...env.settings.rolesPath, ...siblings, play.directory])];
  const expanded = expandVariables(name, env.processEnv);
  const [own, shipped] = [search, env.shippedRoles].map((roots) =>
    roots.map((root) => resolve(root, isAbsolute(name) ? expanded : `./${expanded}`)).find(isDirectory),
  );
  const fromHere = resolve(env.cwd, expandHome(expanded, env.processEnv.HOME));
  if (own === undefined && isDirectory(fromHere))
    return { name: basename(name), shortName: basename(name), collection: undefined, path: realpathSync(fromHere) };
  const path = own ?? shipped;
  if (path !== undefined) return { name, shortName: name, collection: undefined, path: realpathSync(path) };
  const hint = didYouMean(name, [...search, ...env.shippedRoles].flatMap(listDirectory));
  throw new TsibleError('role-missing', `The role '${name}' was not found in: ${search.join(':')}`, {
    hint,
    notInstalled: hint === undefined ? { kind: 'role', name } : undefined,
  });
}

/**
 * Finds `main.yml`, under any accepted extension, in a role's subdirectory. A file that is requested by name must
 * exist.
 */
export function roleFile({ path, name }: RolePlace, folder: string, wanted: string | undefined): string | undefined {
  const file = extensionsFor(wanted)
    .map((extension) => join(path, folder, (wanted ?? 'main') + extension))
    .find(isFile);
  if (file === undefined && wanted !== undefined) throw missingFile(name, join(path, folder), wanted);
  return file;
}

/** A role's `defaults` or `vars`: one file, or all in a folder. */
export function roleVariables(
  { path, name }: RolePlace,
  folder: string,
  wanted: string | undefined,
  { env }: Loading,
): Dict<Raw> {
  const files = exists(join(path, folder))
    ? variableFiles(join(path, folder), wanted ?? 'main', extensionsFor(wanted))
    : [];
  if (files.length === 0 && wanted !== undefined) throw missingFile(name, join(path, folder), wanted);
  const sets = files.map((file) => env.loader.loadVariables(file));
  return sets.length === 1 && sets[0] !== undefined
    ? sets[0]
    : mergeDefinitions(sets, env.settings.hashBehaviour === 'merge');
}

function extensionsFor(wanted: string | undefined): string[] {
  return wanted === undefined ? [...YAML_EXTENSIONS, ''] : ['', ...YAML_EXTENSIONS];
}

function missingFile(role: string, folder: string, wanted: string): ParseError {
  const names = listDirectory(folder).flatMap((name) => [name, name.replace(/\.\w+$/, '')]);
  return new ParseError(
    'file-missing',
    `Could not find '${wanted}' in the ${basename(folder)} of the role '${role}'.`,
    { hint: didYouMean(wanted, names) },
  );
}
