import type { TrustedTemplate } from '../trusted-template.js';
import type { RunEvent } from './events.js';
import type { FilterDefinition, LookupDefinition, ModuleDefinition } from './plugins.js';
import type { Prompts } from './prompts.js';

/** Data that a program hands to a run. Its text is never rendered, unless `trustTemplate` marks it. */
export type Data = null | boolean | number | string | TrustedTemplate | readonly Data[] | Variables;

export interface Variables {
  readonly [name: string]: Data | undefined;
}

/** A play or an inventory, as its YAML file would have it. It is trusted like that file: its templates are rendered. */
export interface Document {
  readonly [key: string]: unknown;
}

/** One of the outputs that the commands have, handed to a function of yours. */
export interface Report {
  /** `text` is Ansible's, and `jsonl` a line for each event. Only a run takes `json` and `junit`, which it writes at its end. */
  readonly format: 'text' | 'json' | 'jsonl' | 'junit';
  write(text: string): void;
  /** Gets the warnings and the summary of failures, as text. Without it, `text` writes them with the rest. */
  writeError?(text: string): void;
  /** For `text`: also print what programs on the hosts print. For `json` and `junit`: write in pieces, and keep none in memory. */
  readonly isStreaming?: boolean | undefined;
  readonly hasColor?: boolean | undefined;
  /** The width, if it is a terminal. Control characters from a host are then shown as escapes. */
  readonly columns?: number | undefined;
}

export interface SettingsOptions {
  /** Where `ansible.cfg` is sought and relative paths start. The process's own by default. */
  readonly cwd?: string | undefined;
  /** In place of `process.env`, for settings, lookups and local commands. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** By their names in `ansible.cfg`, such as `forks`. They outrank it and the environment; `null` is the default. */
  readonly settings?:
    | Readonly<Record<string, string | number | boolean | readonly string[] | null | undefined>>
    | undefined;
}

export interface VaultOptions extends SettingsOptions {
  /** One password, or several by their ids. */
  readonly vaultPassword?: string | Readonly<Record<string, string>> | undefined;
  /** As `--vault-id` takes them: a file, a script or `prompt`, after an optional `id@`. */
  readonly vaultIds?: readonly string[] | undefined;
  readonly prompts?: Prompts | undefined;
  /** Aborting it starts nothing new. A run lets its running tasks end, and gives its result. */
  readonly signal?: AbortSignal | undefined;
  /** Gets every event at once and in order. It is not awaited. If it throws or rejects, the run stops and fails. */
  onEvent?(event: RunEvent): void;
  readonly reports?: readonly Report[] | undefined;
}

export interface ProjectOptions extends VaultOptions {
  /** As `-i` takes it, or an inventory itself; or several. The `inventory` setting by default. */
  readonly inventory?: string | Document | readonly (string | Document)[] | undefined;
  readonly limit?: string | readonly string[] | undefined;
  /** As in `2/4`: only the second of four disjoint shares of the hosts. `groups` and `hostvars` still have them all. */
  readonly slice?: string | undefined;
  /** Variables, or text as `-e` takes it; or several, of which the last wins. */
  readonly extraVars?: Variables | string | readonly (Variables | string)[] | undefined;
  /** Forget the cached facts of the inventory's hosts. */
  readonly flushCache?: boolean | undefined;
  readonly modules?: readonly ModuleDefinition[] | undefined;
  readonly filters?: readonly FilterDefinition[] | undefined;
  readonly lookups?: readonly LookupDefinition[] | undefined;
}

export interface PlaybookOptions extends ProjectOptions {
  /** A path; several, which run in order; or a list of plays. */
  readonly playbook: string | readonly string[] | readonly Document[];
  readonly tags?: string | readonly string[] | undefined;
  readonly skipTags?: string | readonly string[] | undefined;
}

export interface RunOptions extends ProjectOptions {
  readonly check?: boolean | undefined;
  readonly diff?: boolean | undefined;
  /** How many hosts run a task at once. It is short for the setting. */
  readonly forks?: number | undefined;
  readonly connectionPassword?: string | undefined;
  readonly becomePassword?: string | undefined;
  /** False leaves the task results out of the run's result, so that a very large run needs no memory for them. */
  readonly keepResults?: boolean | undefined;
}

export interface RunPlaybookOptions extends PlaybookOptions, RunOptions {
  /** Begin at the first task of this name, which may be a glob. */
  readonly startAtTask?: string | undefined;
  /** Ask `prompts` before each task. */
  readonly step?: boolean | undefined;
  /** A folder in which the run records its progress. It is short for the setting. */
  readonly journal?: string | undefined;
  /** A file with a password that encrypts the journal, in place of the vault password. It is short for the setting. */
  readonly journalKeyFile?: string | undefined;
  /** Carry each host on from its first unfinished task in the journal. */
  readonly resume?: boolean | undefined;
  /** What to do with tasks whose work may not be in place, such as one that was cut off. Without it, such a run is not resumed. */
  readonly resumeUnknown?: 'repeat' | 'skip' | undefined;
}

export interface RunModuleOptions extends RunOptions {
  /** A host pattern. */
  readonly hosts: string;
  /** The `module_name` setting by default, which is `command`. */
  readonly module?: string | undefined;
  /** Its options, or text as `-a` takes it, in which templates are rendered. */
  readonly args?: Variables | string | undefined;
  /** As the task keywords of these names, in seconds. */
  readonly async?: number | undefined;
  readonly poll?: number | undefined;
  readonly timeout?: number | undefined;
}
