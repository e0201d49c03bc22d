import type { Host } from '../host/index.js';
import type { Dict, Plain, PlainObject, Value } from '../values/index.js';
import type { Controller } from './controller.js';
import type { Params, ParamValues } from './param.js';
import type { ModuleTraits } from './traits.js';

/** Ansible's result keys. `stdout_lines` and `stderr_lines` are added for you. */
export interface ModuleResult {
  readonly changed?: boolean | undefined;
  readonly failed?: boolean | undefined;
  readonly skipped?: boolean | undefined;
  /** Shown under `--diff`: Ansible's `before`, `after`, their `_header`s, `prepared` and so on; one or a list. */
  readonly diff?: PlainObject | readonly PlainObject[] | undefined;
  /** Stored as the host's facts. */
  readonly ansible_facts?: PlainObject | Dict | undefined;
  readonly [key: string]: Plain | undefined;
}

/** A module's progress report. It is emitted as an event, and is not printed in the text output. */
export type Progress =
  | { readonly kind: 'retry'; readonly attempt: number; readonly reason: string; readonly delayMs: number }
  | { readonly kind: 'download'; readonly bytes: number; readonly totalBytes: number | undefined };

export interface ModuleContext<P extends Params> {
  readonly params: ParamValues<P>;
  /** The arguments that `params` does not declare. Empty unless the module is `open`. */
  readonly others: Dict;
  readonly host: Host;
  readonly checkMode: boolean;
  readonly diffMode: boolean;
  /** The shell that `ansible_shell_executable` or the setting `executable` chooses for the user's scripts, if any. */
  readonly shell?: string | undefined;
  readonly signal: AbortSignal;
  warn(message: string): void;
  report(progress: Progress): void;
}

export interface ActionContext<P extends Params> extends ModuleContext<P> {
  readonly controller: Controller;
}

/** What a module accepts. Its summary, option descriptions and example are in `packages/modules/src/docs`. */
export interface Signature<P extends Params = Params> extends ModuleTraits {
  /** The full name. Its last part is the short name. */
  readonly name: string;
  /** Other full names of the same module. */
  readonly aliases?: readonly string[];
  /** Its action groups, which `module_defaults` names as `group/NAME`. */
  readonly groups?: readonly string[];
  /** Whether it runs under `--check`. If not, the task is skipped. */
  readonly checkMode: boolean;
  readonly params: P;
  /** The parameter that receives text given without `key=`. */
  readonly freeForm?: keyof P & string;
  /** Whether undeclared arguments are accepted, as `others`. */
  readonly open?: boolean;
  /** Options that Ansible documents and this module lacks. A task that gives one goes to the bridge, or fails and says so. */
  readonly unimplemented?: readonly string[];
  /** Options that only older Ansible had. They are dropped, with a warning. */
  readonly obsolete?: readonly string[];
  readonly mutuallyExclusive?: readonly (readonly (keyof P & string)[])[];
  readonly requiredOneOf?: readonly (readonly (keyof P & string)[])[];
  readonly requiredTogether?: readonly (readonly (keyof P & string)[])[];
}

export interface Module extends Signature {
  run(context: ActionContext<Params>): Promise<ModuleResult>;
}

/** Defines a module that acts on the target through `host`, and has no access to the play. */
export function defineModule<P extends Params>(
  definition: Signature<P> & { run(context: ModuleContext<P>): Promise<ModuleResult> },
): Module {
  return definition as Module;
}

/** Defines a module that can also use the controller: variables, templates and the project's files. */
export function defineAction<P extends Params>(
  definition: Signature<P> & { run(context: ActionContext<P>): Promise<ModuleResult> },
): Module {
  return definition as Module;
}

/** A lookup that shares code with modules. It takes options but no terms, and its `host` is the controller. */
export interface ControllerLookup<P extends Params = Params> extends Signature<P> {
  /** It reads objects on a server, so under `--plan` it is unknown once any is planned. */
  readonly readsObjects?: boolean;
  run(context: ModuleContext<P>): Promise<Value[]>;
}

export function defineControllerLookup<P extends Params>(definition: ControllerLookup<P>): ControllerLookup {
  return definition as ControllerLookup;
}
