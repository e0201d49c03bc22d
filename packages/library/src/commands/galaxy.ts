import { resolve } from 'node:path';
import { importGalaxy, sitePackagesRoots } from '@tsible/core';
import { VAULT_OPTIONS } from '../boundary/options.js';
import { inSession } from '../session/session.js';
import type { VaultOptions } from '../types/options.js';

type Galaxy = Awaited<ReturnType<typeof importGalaxy>>;
type Context = ReturnType<Galaxy['withLoader']>;

/** The roles or collections in `directories`, and then those on the search path. */
export function listInstalled(
  kind: 'role' | 'collection',
  directories: readonly string[],
  options: VaultOptions,
): Promise<ReturnType<Galaxy['listRoles']>> {
  return withGalaxy(options, async ({ listRoles, listCollections }, context) => {
    const { settings, cwd } = context;
    const given = directories.map((directory) => resolve(cwd, directory));
    return kind === 'role'
      ? listRoles([...given, ...settings.rolesPath], context)
      : listCollections([...given, ...settings.collectionsPath, ...sitePackagesRoots(settings, context)], context);
  });
}

export function buildCollection(
  { tree, destination, force }: { readonly tree: string; readonly destination: string; readonly force: boolean },
  options: VaultOptions,
): ReturnType<Galaxy['pack']> {
  return withGalaxy(options, ({ pack }, context) =>
    pack(resolve(context.cwd, tree), resolve(context.cwd, destination), { ...context, force }),
  );
}

function withGalaxy<T>(options: VaultOptions, work: (galaxy: Galaxy, context: Context) => Promise<T>): Promise<T> {
  return inSession(options, VAULT_OPTIONS, async (session) => {
    const [given, galaxy] = await Promise.all([session.begin(options), importGalaxy()]);
    const warn = (message: string): void =>
      session.dispatcher.emit({ type: 'warning', message, isDeprecation: false, location: undefined });
    return work(galaxy, galaxy.withLoader({ ...given, signal: session.interruption.stopSignal, warn }));
  });
}
