import { resolve } from 'node:path';
import { reasonOf, TsibleError, UsageError } from '../errors/index.js';
import { Candidates } from './candidates.js';
import { planCollections } from './collections.js';
import { type Context, type Planned, withLoader } from './context.js';
import { collectionRequirement, type Requirements, readRequirements, roleRequirement } from './requirements.js';
import { planRoles } from './roles.js';
import { Servers } from './server.js';
import { commit, Staging } from './staging.js';

export interface InstallRequest extends Omit<Context, 'loader'> {
  /** The path of a requirements file. */
  readonly requirements?: string | undefined;
  /** Install only this section of the requirements file. */
  readonly only?: 'roles' | 'collections' | undefined;
  readonly roles?: readonly string[] | undefined;
  readonly collections?: readonly string[] | undefined;
}

/** Fetches and checks everything first, and only then changes what is installed. */
export async function install(request: InstallRequest): Promise<Planned[]> {
  const { settings } = request;
  const context = withLoader(request);
  const wanted = gather(request, context);
  if (wanted.collections.length > 0 && settings.galaxyKeyring !== undefined && !settings.galaxySkipsSignatures) {
    throw new UsageError(
      'setting-unsupported',
      'The setting gpg_keyring asks for signatures to be checked, which is not implemented.',
      {
        hint: 'Set disable_gpg_verify under [galaxy] to install without that check, or use ansible-galaxy.',
      },
    );
  }
  const [roles, collections] = [
    stagingIn(settings.rolesPath, 'roles_path'),
    stagingIn(settings.collectionsPath, 'collections_path'),
  ];
  const servers = new Servers(context);
  try {
    const plans = [
      ...(await planRoles(wanted.roles, { context, servers, staging: roles })),
      ...(await planCollections(
        wanted.collections,
        collections.destination,
        new Candidates(servers, collections, context),
        context,
      )),
    ];
    context.signal.throwIfAborted();
    commit(plans, ({ kind }) => (kind === 'role' ? roles : collections));
    return plans;
  } catch (cause) {
    const { syscall, path } = cause as NodeJS.ErrnoException;
    throw syscall === undefined
      ? cause
      : new TsibleError('file-unwritable', `Could not install at '${path}': ${reasonOf(cause)}.`, { cause });
  } finally {
    roles.discard();
    collections.discard();
  }
}

function gather({ requirements, only, roles = [], collections = [] }: InstallRequest, context: Context): Requirements {
  const listed =
    requirements === undefined
      ? { roles: [], collections: [] }
      : readRequirements(resolve(context.cwd, requirements), context);
  const left = only && (only === 'roles' ? 'collections' : 'roles');
  if (left !== undefined && listed[left].length > 0)
    context.warn(`The ${left} in ${requirements} are not installed: only its ${only} were asked for.`);
  return {
    roles: [...(left === 'roles' ? [] : listed.roles), ...roles.map(roleRequirement)],
    collections: [...(left === 'collections' ? [] : listed.collections), ...collections.map(collectionRequirement)],
  };
}

function stagingIn([first]: readonly string[], setting: string): Staging {
  if (first === undefined) throw new UsageError('setting-invalid', `The setting ${setting} names no folder.`);
  return new Staging(first);
}
