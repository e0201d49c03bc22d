import type { TrustedTemplate } from '../trusted-template.js';
import type { RunEvent } from './events.js';
import type { Play } from './plays.js';
import type { FilterDefinition, LookupDefinition, ModuleDefinition } from './plugins.js';
import type { Prompts } from './prompts.js';

/** Data that a program hands to a run. Its text is never rendered, unless `trustTemplate` marks it. */
export type Data = null | boolean | number | string | TrustedTemplate | readonly Data[] | Variables;

export interface Variables {
  readonly [name: string]: Data | undefined;
}

/** An inventory, as its YAML file would have it. It is trusted like that file: its templates are rendered. */
export interface Document {
  readonly [key: string]: unknown;
}

/** Sends one of the commands' output formats to a function of yours. */
export interface Report {
  /**
   * `text` is Ansible's output, and `jsonl` is a line for each event. Only runs accept `json` and `junit`, which are
   * written at the end.
   */
  readonly format: 'text' | 'json' | 'jsonl' | 'junit';
  write(text: string): void;
  /** Receives the warnings and the failure summary, as text. Without it, the `text` format sends them to `write`. */
  writeError?(text: string): void;
  /**
   * For `text`: also print the live output of programs on the hosts. For `json` and `junit`: write in pieces instead of
   * buffering.
   */
  readonly isStreaming?: boolean | undefined;
  readonly hasColor?: boolean | undefined;
  /** The terminal's width, if the output is a terminal. Control characters from a host are then escaped. */
  readonly columns?: number | undefined;
}

export interface SettingsOptions {
  /**
   * The directory for finding `ansible.cfg` and resolving relative paths. Defaults to the process's working directory.
   */
  readonly cwd?: string | undefined;
  /** Replaces `process.env` for settings, lookups and local commands. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /**
   * Settings by their names in `ansible.cfg`, such as `forks`. They override that file and the environment. `null`
   * restores the default.
   */
  readonly settings?:
    | Readonly<Record<string, string | number | boolean | readonly string[] | null | undefined>>
    | undefined;
}

export interface VaultOptions extends SettingsOptions {
  /** One password, or several by their ids. */
  readonly vaultPassword?: string | Readonly<Record<string, string>> | undefined;
  /** In the syntax of `--vault-id`: a file, a script or `prompt`, after an optional `id@`. */
  readonly vaultIds?: readonly string[] | undefined;
  readonly prompts?: Prompts | undefined;
  /** After an abort, nothing new starts. A run lets its running tasks finish, and returns its result. */
  readonly signal?: AbortSignal | undefined;
  /**
   * Receives every event immediately and in order. It is not awaited. If it throws or rejects, the run stops and fails.
   */
  onEvent?(event: RunEvent): void;
  readonly reports?: readonly Report[] | undefined;
}

export interface ProjectOptions extends VaultOptions {
  /** A value for `-i`, an inventory as data, or a list of these. Defaults to the `inventory` setting. */
  readonly inventory?: string | Document | readonly (string | Document)[] | undefined;
  readonly limit?: string | readonly string[] | undefined;
  /** `2/4` runs only the second of four disjoint sets of hosts. `groups` and `hostvars` still include all hosts. */
  readonly slice?: string | undefined;
  /** Variables, text in the syntax of `-e`, or a list of these in which the last wins. */
  readonly extraVars?: Variables | string | readonly (Variables | string)[] | undefined;
  /** Clear the cached facts of the inventory's hosts. */
  readonly flushCache?: boolean | undefined;
  readonly modules?: readonly ModuleDefinition[] | undefined;
  readonly filters?: readonly FilterDefinition[] | undefined;
  readonly lookups?: readonly LookupDefinition[] | undefined;
}

export interface PlaybookOptions extends ProjectOptions {
  /** A path; several, which run in order; or a list of plays. */
  readonly playbook: string | readonly string[] | readonly Play[];
  readonly tags?: string | readonly string[] | undefined;
  readonly skipTags?: string | readonly string[] | undefined;
}

export interface RunOptions extends ProjectOptions {
  readonly check?: boolean | undefined;
  readonly diff?: boolean | undefined;
  /** How many hosts run a task at once. Shorthand for the `forks` setting. */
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
  /** A directory in which the run records its progress. Shorthand for the setting. */
  readonly journal?: string | undefined;
  /** A file with a password that encrypts the journal, instead of the vault password. Shorthand for the setting. */
  readonly journalKeyFile?: string | undefined;
  /** Resume each host from its first unfinished task in the journal. */
  readonly resume?: boolean | undefined;
  /**
   * What to do with tasks whose effect is unknown, such as an interrupted one. Without this option, such a run refuses
   * to resume.
   */
  readonly resumeUnknown?: 'repeat' | 'skip' | undefined;
}

export interface PlanPlaybookOptions
  extends Omit<PlaybookOptions, 'flushCache'>,
    Pick<RunPlaybookOptions, 'forks' | 'connectionPassword' | 'becomePassword' | 'startAtTask'> {
  /** A plan always has diffs. This adds those of files that only their owner can read. */
  readonly diff?: boolean | undefined;
  /** Colour the result's `text`. */
  readonly hasColor?: boolean | undefined;
}

export interface RunModuleOptions extends RunOptions {
  /** A host pattern. */
  readonly hosts: string;
  /** The `module_name` setting by default, which is `command`. */
  readonly module?: string | undefined;
  /** The module's options, or text in the syntax of `-a`. Templates in that text are rendered. */
  readonly args?: Variables | string | undefined;
  /** These three match the task keywords of the same names, and are in seconds. */
  readonly async?: number | undefined;
  readonly poll?: number | undefined;
  readonly timeout?: number | undefined;
}
