import { importGalaxy } from '@tsible/core';
import { withoutSourceLine } from '@tsible/core/module';
import { VAULT_OPTIONS } from './boundary/options.js';
import { type Shapes, shape } from './boundary/shapes.js';
import { inSession } from './session/session.js';
import type { VaultOptions } from './types/options.js';

/** Things go into the first folder of the settings `roles_path` and `collections_path`. */
export interface InstallOptions extends Omit<VaultOptions, 'vaultPassword' | 'vaultIds' | 'prompts'> {
  /** The path of a `requirements.yml`. */
  readonly requirements?: string | undefined;
  /** Take only this part of that file. */
  readonly only?: 'roles' | 'collections' | undefined;
  /** As the command line takes them, such as `acme.web,1.2.0`. */
  readonly roles?: readonly string[] | undefined;
  /** As the command line takes them, such as `acme.tools:>=1.2.0`. */
  readonly collections?: readonly string[] | undefined;
  /** Install what is named again, even if it is there. */
  readonly force?: boolean | undefined;
  /** The same, for its dependencies too. */
  readonly forceDependencies?: boolean | undefined;
  readonly skipDependencies?: boolean | undefined;
  /** Take the newest collections that fit, rather than those that are installed. */
  readonly upgrade?: boolean | undefined;
  readonly allowPrereleases?: boolean | undefined;
  /** An address, or a name from the setting `server_list`. */
  readonly server?: string | undefined;
  /** For `server`, or else for the first server of the settings. */
  readonly token?: string | undefined;
}

export interface Installed {
  readonly kind: 'role' | 'collection';
  readonly name: string;
  /** `null` for a role whose source has no versions. */
  readonly version: string | null;
  readonly path: string;
  /** False if it was there already. */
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
        session.outlet.emit({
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
