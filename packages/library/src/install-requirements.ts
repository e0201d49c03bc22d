import { importGalaxy } from '@tsible/core';
import { withoutSourceLine } from '@tsible/core/module';
import { VAULT_OPTIONS } from './boundary/options.js';
import { type Shapes, shape } from './boundary/shapes.js';
import { inSession } from './session/session.js';
import type { VaultOptions } from './types/options.js';

/** Roles and collections are installed in the first directory of `roles_path` and of `collections_path`. */
export interface InstallOptions extends Omit<VaultOptions, 'vaultPassword' | 'vaultIds' | 'prompts'> {
  /** The path of a `requirements.yml`. */
  readonly requirements?: string | undefined;
  /** Install only this section of the requirements file. */
  readonly only?: 'roles' | 'collections' | undefined;
  /** Roles in the command line's syntax, such as `acme.web,1.2.0`. */
  readonly roles?: readonly string[] | undefined;
  /** Collections in the command line's syntax, such as `acme.tools:>=1.2.0`. */
  readonly collections?: readonly string[] | undefined;
  /** Reinstall the named roles and collections, even if they are already installed. */
  readonly force?: boolean | undefined;
  /** Like `force`, and also reinstalls their dependencies. */
  readonly forceDependencies?: boolean | undefined;
  readonly skipDependencies?: boolean | undefined;
  /** Prefer the newest matching collection versions to the installed ones. */
  readonly upgrade?: boolean | undefined;
  readonly allowPrereleases?: boolean | undefined;
  /** Ask no Galaxy server. Dependencies must be installed already. */
  readonly offline?: boolean | undefined;
  /** A URL, or a name from the setting `server_list`. */
  readonly server?: string | undefined;
  /** The API token for `server`, or else for the first configured server. */
  readonly token?: string | undefined;
}

export interface Installed {
  readonly kind: 'role' | 'collection';
  readonly name: string;
  /** `null` for a role whose source has no versions. */
  readonly version: string | null;
  readonly path: string;
  /** False if it was already installed. */
  readonly changed: boolean;
}

const { cwd, env, settings, signal, onEvent, reports } = VAULT_OPTIONS;
const { text, flag, list } = shape;
const OPTIONS: Shapes<InstallOptions> = {
  ...{ cwd, env, settings, signal, onEvent, reports },
  requirements: text,
  only: shape.choice('roles', 'collections'),
  roles: list(text),
  collections: list(text),
  force: flag,
  forceDependencies: flag,
  skipDependencies: flag,
  upgrade: flag,
  allowPrereleases: flag,
  offline: flag,
  server: text,
  token: text,
};

/** Installs roles and collections with their dependencies, as `tsible-galaxy install` does: all of them, or none. */
export function installRequirements(options: InstallOptions): Promise<Installed[]> {
  return inSession(options, OPTIONS, async (session) => {
    const [given, { install }] = await Promise.all([session.begin(options), importGalaxy()]);
    const plans = await install({
      ...options,
      ...given,
      signal: session.interruption.stopSignal,
      warn: (message, position) =>
        session.dispatcher.emit({
          type: 'warning',
          message,
          isDeprecation: false,
          location: withoutSourceLine(position?.locate()),
        }),
    });
    return plans.map(({ kind, name, version = null, path, staged }) => ({
      kind,
      name,
      version,
      path,
      changed: staged !== undefined,
    }));
  });
}
