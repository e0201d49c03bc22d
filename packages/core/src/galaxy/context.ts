import type { Settings } from '../config/index.js';
import { TsibleError } from '../errors/index.js';
import type { Loader, ProgramOptions, Warn } from '../files/index.js';
import type { Secrets } from '../secrets/index.js';
import { Dict, type Raw, writtenText } from '../values/index.js';

export interface Choices {
  /** Install what is named again, even if it is there. */
  readonly force?: boolean | undefined;
  /** The same, for its dependencies too. */
  readonly forceDependencies?: boolean | undefined;
  readonly skipDependencies?: boolean | undefined;
  /** Take the newest collections that fit, rather than those that are installed. */
  readonly upgrade?: boolean | undefined;
  readonly allowPrereleases?: boolean | undefined;
  /** An address, or a name from `server_list`. */
  readonly server?: string | undefined;
  readonly token?: string | undefined;
}

/** What every step of one installation works with. */
export interface Context extends ProgramOptions, Choices {
  readonly signal: AbortSignal;
  readonly settings: Settings;
  readonly loader: Loader;
  /** Is told of each token, so that it is masked even where a server repeats it. */
  readonly secrets: Secrets;
  readonly warn: Warn;
}

/** A role or collection as it will be. */
export interface Planned {
  readonly kind: 'role' | 'collection';
  readonly name: string;
  readonly version: string | undefined;
  readonly path: string;
  /** The folder that is to take the place of `path`, unless that is to stay. */
  readonly staged: string | undefined;
}

/** An address may hold a password, and its query a signature. Neither gets into a message. */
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
