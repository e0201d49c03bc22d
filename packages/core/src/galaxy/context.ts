import type { Settings } from '../config/index.js';
import { TsibleError } from '../errors/index.js';
import { Keyring, Loader, type ProgramOptions, type Warn } from '../files/index.js';
import type { Secrets } from '../secrets/index.js';
import { Dict, type Raw, writtenText } from '../values/index.js';

export interface Choices {
  /** Reinstall the named roles and collections, even if they are already installed. */
  readonly force?: boolean | undefined;
  /** Like `force`, and also reinstalls their dependencies. */
  readonly forceDependencies?: boolean | undefined;
  readonly skipDependencies?: boolean | undefined;
  /** Prefer the newest matching collection versions to the installed ones. */
  readonly upgrade?: boolean | undefined;
  readonly allowPrereleases?: boolean | undefined;
  /** Ask no Galaxy server. */
  readonly offline?: boolean | undefined;
  /** A URL, or a name from `server_list`. */
  readonly server?: string | undefined;
  readonly token?: string | undefined;
}

/** The inputs that all steps of one installation share. */
export interface Context extends ProgramOptions, Choices {
  readonly signal: AbortSignal;
  readonly settings: Settings;
  readonly loader: Loader;
  /** Receives each token, so that it is masked even if a server repeats it. */
  readonly secrets: Secrets;
  readonly warn: Warn;
}

export function withLoader(request: Omit<Context, 'loader'>): Context {
  const { settings, secrets, warn } = request;
  return {
    ...request,
    loader: new Loader({ keyring: new Keyring(), secrets, duplicateKeys: settings.duplicateKeys, warn }),
  };
}

/** A role or collection in the installation plan. */
export interface Planned {
  readonly kind: 'role' | 'collection';
  readonly name: string;
  readonly version: string | undefined;
  readonly path: string;
  /** The staged directory that will replace `path`. Absent if the installed one is kept. */
  readonly staged: string | undefined;
}

/** A URL may hold a password, and its query a signature. Both are kept out of the message. */
export function galaxyError(
  code: string,
  message: string,
  details?: ConstructorParameters<typeof TsibleError>[2],
): TsibleError {
  const shown = message.replace(/(?<=:\/\/)[^/\s]*@/g, '').replace(/(?<=:\/\/[^\s?]*)\?[^\s']*[^\s':.]/g, '');
  return new TsibleError(code, shown, details);
}

/** A value inside nested mappings, from a file or a server that may hold anything. */
export function at(data: Raw | undefined, ...keys: readonly string[]): Raw | undefined {
  return keys.reduce((node, key) => (node instanceof Dict ? (node.get(key) ?? undefined) : undefined), data);
}

export function textAt(data: Raw | undefined, ...keys: readonly string[]): string | undefined {
  const value = at(data, ...keys);
  return value === undefined ? undefined : writtenText(value) || undefined;
}

export function listAt(data: Raw | undefined, ...keys: readonly string[]): Raw[] {
  const value = at(data, ...keys);
  return Array.isArray(value) ? value : [];
}
