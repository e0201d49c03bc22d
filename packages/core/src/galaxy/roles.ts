import { realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { placed } from '../errors/index.js';
import { exists, isDirectory, isFile, listDirectory } from '../files/index.js';
import { Dict, type Raw, toYaml } from '../values/index.js';
import { type Context, galaxyError, listAt, type Planned, textAt } from './context.js';
import { addressOf } from './download.js';
import { type RoleRequirement, readRequirements, roleRequirement } from './requirements.js';
import type { Server, Servers } from './server.js';
import { checkOut, localPath, refuseLinksOut, unpack, unpackFrom } from './sources.js';
import type { Staging } from './staging.js';

const INSTALL_INFO = 'meta/.galaxy_install_info';

interface RoleInstallation {
  readonly context: Context;
  readonly servers: Servers;
  readonly staging: Staging;
}

interface Fetched {
  readonly folder: string;
  readonly version: string | undefined;
}

/**
 * Stages the roles and their dependencies. Roles have no version ranges: the first requirement for a role decides its
 * version.
 */
export async function planRoles(named: readonly RoleRequirement[], means: RoleInstallation): Promise<Planned[]> {
  const { force, forceDependencies, skipDependencies, warn } = means.context;
  const plans = new Map<string, Planned>();
  const queue = [...named];
  for (const wanted of queue) {
    try {
      let plan = plans.get(wanted.name);
      if (plan === undefined) {
        plan = await planRole(wanted, Boolean(forceDependencies || (force && named.includes(wanted))), means);
        plans.set(wanted.name, plan);
        if (!skipDependencies) queue.push(...dependenciesOf(plan.staged ?? plan.path, means.context));
      }
      if (wanted.version !== undefined && wanted.version !== plan.version) {
        const advice = plan.staged === undefined ? ' --force replaces it.' : '';
        warn(
          `The role ${plan.name} stays at ${plan.version ?? 'an unknown version'}, not ${wanted.version}.${advice}`,
          wanted.position,
        );
      }
    } catch (error) {
      // The position is omitted if the source's line may hold a password.
      throw placed(error, wanted.source.includes('@') ? undefined : wanted.position);
    }
  }
  return [...plans.values()];
}

async function planRole(wanted: RoleRequirement, isForced: boolean, means: RoleInstallation): Promise<Planned> {
  const { name } = wanted;
  const path = join(means.staging.destination, name);
  const isThere = listDirectory(path).length > 0;
  if (isThere && !isForced) {
    return { kind: 'role', name, path, version: installedVersion(path, means.context), staged: undefined };
  }
  if (isThere && (metaFile(path, 'main') === undefined || exists(join(path, '.git')))) {
    const hint = 'Move it away first.';
    throw galaxyError('galaxy-occupied', `${path} is not a role that was installed, so it is not replaced.`, { hint });
  }
  const { folder, version } = await fetchRole(wanted, means);
  const staged = [folder, ...listDirectory(folder).map((entry) => join(folder, entry))].find((root) =>
    metaFile(root, 'main'),
  );
  if (staged === undefined)
    throw galaxyError('role-invalid', `${wanted.source} is not a role: it has no meta/main.yml.`);
  refuseLinksOut(folder, name);
  refuseLinksOut(staged, name);
  const info = Dict.from({ install_date: new Date().toUTCString(), version: version ?? '' });
  rmSync(join(staged, INSTALL_INFO), { force: true });
  writeFileSync(join(staged, INSTALL_INFO), toYaml(info, { defaultFlowStyle: false }));
  return { kind: 'role', name, path, version, staged: realpathSync(staged) };
}

async function fetchRole({ type, source, version }: RoleRequirement, means: RoleInstallation): Promise<Fetched> {
  const { context, staging, servers } = means;
  if (type === 'git') return { version, folder: await checkOut(source, version, staging, context) };
  if (type === 'url') return { version, folder: await unpackFrom(addressOf(source), {}, staging, context) };
  if (type === 'file') return { version, folder: await unpack(localPath(source, context), source, staging) };
  const [, owner, name] = /^(.+)\.([^.]+)$/.exec(source) ?? [];
  if (owner === undefined || name === undefined)
    throw galaxyError(
      'requirements-invalid',
      `'${source}' is not the name of a role on Galaxy, which has the form owner.role.`,
    );
  if (context.offline) throw galaxyError('galaxy-missing', `The role ${source} cannot be installed offline.`);
  const query = `roles/?${new URLSearchParams({ owner__username: owner, name })}`;
  const ask = async (server: Server): Promise<Raw[]> => listAt(await server.get('v1', query), 'results');
  for await (const [server, [role = null]] of servers.search(context.server, ask))
    return fetchRelease(server, role, { source, version }, means);
  throw galaxyError(
    'galaxy-missing',
    `The role ${source} is not on ${servers
      .for()
      .map(({ address }) => address)
      .join(' or ')}.`,
  );
}

async function fetchRelease(
  server: Server,
  role: Raw,
  wanted: Pick<RoleRequirement, 'source' | 'version'>,
  { staging, context }: RoleInstallation,
): Promise<Fetched> {
  const releases = await server.list(
    'v1',
    `roles/${encodeURIComponent(textAt(role, 'id') ?? '')}/versions/?page_size=50`,
  );
  const names = releases.flatMap((release) => textAt(release, 'name') ?? []).sort(compareTags);
  const branch = textAt(role, 'github_branch') ?? 'master';
  const version = wanted.version ?? names.at(-1) ?? branch;
  if (names.length > 0 && !names.includes(version) && version !== branch)
    throw galaxyError('galaxy-missing', `The role ${wanted.source} has no version ${version}.`, {
      hint: `It has ${names.join(', ')}.`,
    });
  // Galaxy stores no files for roles. Without a download link, they are in the GitHub repository that it imported.
  const link =
    textAt(
      releases.find((release) => textAt(release, 'name') === version),
      'download_url',
    ) ?? `https://github.com/${textAt(role, 'github_user')}/${textAt(role, 'github_repo')}/archive/${version}.tar.gz`;
  return {
    version,
    folder: await unpackFrom(addressOf(link, server.address), { access: server.access }, staging, context),
  };
}

/** A role's versions are any tags, often with a `v` before some. */
function compareTags(a: string, b: string): number {
  return a.replace(/^v/, '').localeCompare(b.replace(/^v/, ''), 'en', { numeric: true });
}

/** A dependency that names no source, such as `common`, is one of the user's own roles. */
function dependenciesOf(role: string, context: Context): RoleRequirement[] {
  const [main, requirements] = [metaFile(role, 'main'), metaFile(role, 'requirements')];
  const isOwn = (entry: Raw): boolean =>
    textAt(entry, 'src') === undefined &&
    !/^[\w-]+\.[\w-]+(?:,|$)|:/.test(
      textAt(entry, 'role') ?? textAt(entry, 'name') ?? (entry instanceof Dict ? '' : (textAt(entry) ?? '')),
    );
  const listed = main === undefined ? [] : listAt(context.loader.load(main), 'dependencies');
  const hasMore = requirements !== undefined && context.loader.load(requirements) !== null;
  return [
    ...listed.filter((entry) => !isOwn(entry)).map(roleRequirement),
    ...(hasMore ? readRequirements(requirements, context).roles : []),
  ];
}

export function installedVersion(role: string, { loader }: Context): string | undefined {
  const path = join(role, INSTALL_INFO);
  return isFile(path) ? textAt(loader.load(path), 'version') : undefined;
}

export function metaFile(role: string, name: string): string | undefined {
  return isDirectory(role)
    ? ['yml', 'yaml'].map((extension) => join(role, 'meta', `${name}.${extension}`)).find(isFile)
    : undefined;
}
