import type { Position } from '../errors/index.js';
import type { Dict, Expression, Raw, Template } from '../values/index.js';
import type { NearestKeyword } from './keywords.js';

export type Condition = boolean | Expression;

/** All that a task inherits and sets itself, resolved once at load. Lists are outermost first. */
export interface Context {
  /** Each keyword's values, nearest first: a template that gives `omit` falls back to the next. */
  readonly keywords: Readonly<Partial<Record<NearestKeyword, readonly Raw[]>>>;
  readonly when: readonly Condition[];
  readonly tags: readonly string[];
  readonly collections: readonly string[];
  readonly environment: readonly Raw[];
  readonly moduleDefaults: readonly Dict<Raw>[];
  /** `vars` of blocks, imports and the task. */
  readonly vars: readonly Dict<Raw>[];
  /** `vars` and loop variables of dynamic includes, which rank much higher. */
  readonly includeVars: readonly Dict<Raw>[];
  readonly role: Role | undefined;
  /** The files that led here, through imports and includes. */
  readonly files: readonly string[];
  /** The folder in the name of the nearest import or include of tasks, as it was written. A role starts without one. */
  readonly writtenFolder: string | undefined;
  /** The positions of those imports, includes and role entries. */
  readonly origins: readonly Position[];
  /** How many of `files` precede the nearest dynamic include. A repeated file is a cycle only after those. */
  readonly staticFrom: number;
  /** How many of `files` precede the role's first file. */
  readonly roleFrom: number;
  readonly isHandler: boolean;
}

/** One use of a role, with the parameters of that use. */
export interface Role {
  /** The name in banners. For a collection's role it is the full name. */
  readonly name: string;
  readonly shortName: string;
  readonly collection: string | undefined;
  readonly path: string;
  /** Uses with the same key are duplicates, and run once for each host unless `allowDuplicates` is set. */
  readonly key: string;
  readonly allowDuplicates: boolean;
  /** Whether the rest of the play sees its defaults and vars. */
  readonly isPublic: boolean;
  readonly defaults: Dict<Raw>;
  readonly vars: Dict<Raw>;
  /** The `vars` keyword of the entry that names it. */
  readonly entryVars: Dict<Raw>;
  readonly params: Dict<Raw>;
  readonly dependencies: readonly Role[];
  /** The roles that depend on or include it, outermost first. */
  readonly parents: readonly Role[];
  /** The `parents` that used `include_role` or `import_role`, nearest first. */
  readonly includers: readonly Role[];
}

export interface Loop {
  readonly terms: Raw;
  /** The `x` of `with_x`. */
  readonly lookup: string | undefined;
  readonly control: Dict<Raw>;
  readonly breakWhen: readonly Condition[];
}

export interface Statement {
  /** The task's mapping in its file. Empty for a task that tsible adds. */
  readonly written: Dict<Raw>;
  readonly name: Raw | undefined;
  /** As written, such as `ansible.builtin.copy`. */
  readonly action: string | Template;
  /** Weakest first. Each is a dict, or a template that gives one. */
  readonly args: readonly Raw[];
  readonly context: Context;
  readonly position: Position | undefined;
  readonly loop: Loop | undefined;
  readonly register: string | undefined;
  readonly listen: readonly Raw[];
}

export interface Task extends Statement {
  readonly kind: 'task';
  readonly changedWhen: readonly Condition[];
  readonly failedWhen: readonly Condition[];
  readonly until: readonly Condition[];
}

export interface Include extends Statement {
  readonly kind: 'include';
  readonly of: 'tasks' | 'role';
  /** Written as the old `include`. */
  readonly isLegacy: boolean;
  /** The include's own `vars`. With the loop item, they distinguish one use of a role from another. */
  readonly vars: Dict<Raw>;
  /** What the included tasks inherit: the include's surroundings and its `vars`. */
  readonly inner: Context;
  /** Keywords for the included tasks. Their templates are rendered when the include runs, with its own variables. */
  readonly apply: Dict<Raw>;
}

export const META_ACTIONS = [
  'clear_facts',
  'clear_host_errors',
  'end_batch',
  'end_host',
  'end_play',
  'end_role',
  'flush_handlers',
  'noop',
  'refresh_inventory',
  'reset_connection',
] as const;

export interface Meta extends Statement {
  readonly kind: 'meta';
  readonly operation: (typeof META_ACTIONS)[number];
}

export interface Block {
  readonly kind: 'block';
  readonly body: readonly Step[];
  readonly rescue: readonly Step[];
  readonly always: readonly Step[];
}

/** A role's own tasks. Its dependencies are the steps before it. */
export interface RoleRun {
  readonly kind: 'role';
  readonly role: Role;
  readonly body: readonly Step[];
}

/** The flush of handlers that ends each section of a play. It prints nothing. */
export interface Flush {
  readonly kind: 'flush';
}

export type Leaf = Task | Include | Meta;
export type Step = Leaf | Block | RoleRun | Flush;

/** The part of a play that its variables come from. Dynamic includes add to its lists as it runs. */
export interface PlayHead {
  /** The play as written. The keywords that only a play has are rendered from here when it starts. */
  readonly keywords: Dict<Raw>;
  /** The playbook's folder. */
  readonly directory: string;
  readonly vars: Dict<Raw>[];
  readonly varsFiles: readonly Raw[];
  readonly roles: Role[];
  /** One list for each file of handlers. A later list's handler hides an earlier one of the same name. */
  readonly handlers: Leaf[][];
}

export interface Play extends PlayHead {
  readonly position: Position | undefined;
  readonly context: Context;
  readonly prompts: readonly Dict<Raw>[];
  /** Pre-tasks; roles and tasks; post-tasks. Handlers are flushed after each. */
  readonly sections: readonly (readonly Step[])[];
}

export interface Playbook {
  /** The path as the user gave it. */
  readonly path: string;
  readonly plays: readonly Play[];
  /** The playbook's source files that have changed since it was loaded. */
  changedFiles?(): string[];
}
