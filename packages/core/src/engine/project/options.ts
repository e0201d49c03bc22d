import type { Settings } from '../../config/index.js';
import type { EventListener } from '../../events/index.js';
import type { UnknownHostKey } from '../../host/index.js';
import type { Module } from '../../module/index.js';

/** How a run asks its operator. Leave it out where nobody can answer. */
export interface Prompts {
  /** False where answers come from a pipe: passwords are still read from it, and nothing else is asked. */
  readonly isInteractive: boolean;
  ask(question: string, options: { readonly echo: boolean }): Promise<string>;
  confirmHostKey(key: UnknownHostKey): Promise<boolean>;
}

/** All that a project takes from outside. Nothing is read from the process itself. */
export interface ProjectOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly settings: Settings;
  readonly modules: readonly Module[];
  readonly onEvent: EventListener;
  readonly signal: AbortSignal;
  readonly prompts?: Prompts | undefined;
  /** Folders of roles that are searched after the user's own. */
  readonly shippedRoles?: readonly string[] | undefined;
  /** As `-i` takes them; the `inventory` setting by default. */
  readonly inventory?: readonly string[] | undefined;
  /** As `-e` takes them: `key=value`, YAML or JSON, or `@file`. */
  readonly extraVars?: readonly string[] | undefined;
  /** As `--vault-id` takes them. */
  readonly vaultIds?: readonly string[] | undefined;
  readonly limit?: string | undefined;
  readonly tags?: readonly string[] | undefined;
  readonly skipTags?: readonly string[] | undefined;
  readonly checkMode?: boolean | undefined;
  readonly diffMode?: boolean | undefined;
}
