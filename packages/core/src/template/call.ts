import type { Value } from '../values/index.js';
import type { Plugins } from './plugins.js';
import type { FileOptions, RenderContext, TemplateEnvironment } from './templar.js';

export interface Arguments {
  readonly positional: readonly Value[];
  readonly keywords: ReadonlyMap<string, Value>;
}

export const NO_KEYWORDS: Arguments['keywords'] = new Map();

/**
 * What a filter, test, lookup or method can ask of the render that calls it. A render may be run again from its
 * start, so whatever has an effect, or could answer differently the second time, goes through `once` or `wait`.
 */
export interface CallContext extends Pick<RenderContext, 'scope' | 'searchPath' | 'folder' | 'onRead'> {
  readonly environment: TemplateEnvironment;
  readonly plugins: Plugins;
  /** Whether this is the lookup of a `with_` keyword. */
  readonly drivesLoop: boolean;
  variable(name: string): Value | undefined;
  variableNames(): Iterable<string>;
  renderFile(path: string, options: FileOptions): Value;
  /** The value as plain data: lazy parts are computed, and an undefined part is an error. */
  finish(value: Value): Value;
  isFromVault(text: string): boolean;
  warn(message: string): void;
  /** Whether to do as Ansible did before 2.19, which is so only once the render has failed by today's rules. */
  usesOlderReading(warning: string): boolean;
  /** Computes a result the first time, and repeats it when the render is run again. */
  once<T>(key: string, compute: () => T): T;
  /** As `once`, for slow work: the render is abandoned, and run again when the work is done. */
  wait<T>(key: string, work: () => Promise<T>): T;
  /** To be called before a list or dict is changed in place. */
  beforeMutation(): void;
}
