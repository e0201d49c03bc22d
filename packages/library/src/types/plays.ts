import type { NativeModules } from './native-modules.js';

/** The options of a native module are checked. Any other key is allowed, and so is a template in place of any value. */
export interface PlayTask extends NativeModules {
  readonly name?: string | undefined;
  readonly block?: readonly PlayTask[] | undefined;
  readonly rescue?: readonly PlayTask[] | undefined;
  readonly always?: readonly PlayTask[] | undefined;
  readonly [key: string]: unknown;
}

/** A play, as its YAML file would have it. It is trusted like that file: its templates are rendered. */
export interface Play {
  readonly name?: string | undefined;
  readonly hosts?: string | readonly string[] | undefined;
  readonly pre_tasks?: readonly PlayTask[] | undefined;
  readonly tasks?: readonly PlayTask[] | undefined;
  readonly post_tasks?: readonly PlayTask[] | undefined;
  readonly handlers?: readonly PlayTask[] | undefined;
  readonly [keyword: string]: unknown;
}
