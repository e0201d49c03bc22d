import type { Value } from '../values/index.js';
import type { Plugins } from './plugins.js';
import type { FileOptions, RenderContext, TemplateEnvironment } from './templar.js';

export interface Arguments {
  readonly positional: readonly Value[];
  readonly keywords: ReadonlyMap<string, Value>;
}

export const NO_KEYWORDS: Arguments['keywords'] = new Map();

/**
 * The services of the current render, for a filter, test, lookup or method. A render may restart from the beginning, so
 * any work with side effects or a varying result must go through `once` or `wait`.
 */
export interface CallContext extends Pick<RenderContext, 'scope' | 'searchPath' | 'folder' | 'onRead' | 'plan'> {
  readonly environment: TemplateEnvironment;
  readonly plugins: Plugins;
  /** Whether this is the lookup of a `with_` keyword. */
  readonly drivesLoop: boolean;
  variable(name: string): Value | undefined;
  /** For suggestions. */
  variableNames(): Iterable<string>;
  /** For a result. Under `--plan` it ends the render if one of the variables may not be set. */
  definedNames(isWanted: (name: string) => boolean): string[];
  renderFile(path: string, options: FileOptions): Value;
  /** The value as plain data: lazy parts are computed, and an undefined part is an error. */
  finish(value: Value): Value;
  /** Whether this render has read a `!vault` value with this text. */
  isFromVault(text: string): boolean;
  /** Whether any render of the run has. */
  mayBeFromVault(text: string): boolean;
  warn(message: string): void;
  /** Whether to behave as Ansible did before 2.19. True only after the render has failed under the current rules. */
  usesLegacyRules(warning: string): boolean;
  /** Computes a result once, and returns the cached result when the render restarts. */
  once<T>(key: string, compute: () => T): T;
  /** Like `once`, for asynchronous work: the render is aborted, and restarts when the work is done. */
  wait<T>(key: string, work: () => Promise<T>): T;
  /** To be called before a lookup runs a command or writes a file. Under `--plan` it makes the value unknown. */
  beforeChange(kind: 'command' | 'write', reason: string): void;
  /** To be called before a list or dict is changed in place. */
  beforeMutation(): void;
}
