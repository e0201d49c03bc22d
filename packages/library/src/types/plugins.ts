import type { Json, JsonObject } from './data.js';

interface Scalars {
  str: string;
  /** In a module, `~` and variables are expanded on the host. In a filter or a lookup it is plain text. */
  path: string;
  bool: boolean;
  int: number;
  float: number;
  dict: JsonObject;
  raw: Json;
}

/** One parameter, declared as in Ansible's `argument_spec`. What a playbook gives is converted to its type, or refused. */
export interface ParamSpec {
  /** `str` by default. */
  readonly type?: keyof Scalars | 'list';
  /** The type of a list's items; `raw` by default. */
  readonly elements?: keyof Scalars;
  /** Only for `str`, or a list of it. */
  readonly choices?: readonly string[];
  readonly required?: boolean;
  readonly default?: Json;
  readonly aliases?: readonly string[];
  /** Its value is masked wherever the task's result is shown. */
  readonly secret?: boolean;
}

export type ParamSpecs = Readonly<Record<string, ParamSpec>>;

type Item<S, Type> = S extends { readonly choices: readonly (infer Choice)[] } ? Choice : Scalars[Type & keyof Scalars];
type ValueOf<S> = S extends { readonly type: 'list' }
  ? readonly Item<S, S extends { readonly elements: infer Type } ? Type : 'raw'>[]
  : Item<S, S extends { readonly type: infer Type } ? Type : 'str'>;

/** The type of the values for a declaration of parameters. */
export type Params<P extends ParamSpecs> = ParamSpecs extends P
  ? // biome-ignore lint/suspicious/noExplicitAny: a list holds definitions whose parameters differ.
    any
  : {
      readonly [K in keyof P]: P[K] extends { readonly required: true } | { readonly default: Json }
        ? ValueOf<P[K]>
        : ValueOf<P[K]> | undefined;
    };

export interface CommandOptions {
  /** Pass secrets here, never in arguments. */
  readonly stdin?: string | Uint8Array | undefined;
  readonly cwd?: string | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Emit the program's output as `output` events. */
  readonly live?: boolean | undefined;
}

/** The task's host, already under `become` and with the task's `environment`. */
export interface Host {
  /** Runs a program, with no shell. It throws only if the program cannot start: look at `rc`. */
  run(
    argv: readonly string[],
    options?: CommandOptions,
  ): Promise<{ readonly rc: number; readonly stdout: string; readonly stderr: string }>;
  /** A file's text; `undefined` if there is no such file. */
  readFile(path: string): Promise<string | undefined>;
}

/** Ansible's result keys. Any others are the module's own. */
export interface ModuleResult {
  readonly changed?: boolean | undefined;
  readonly failed?: boolean | undefined;
  readonly msg?: string | undefined;
  readonly [key: string]: Json | undefined;
}

export interface ModuleContext<P extends ParamSpecs> {
  readonly params: Params<P>;
  readonly host: Host;
  readonly checkMode: boolean;
  readonly diffMode: boolean;
  /** Aborted when the task is killed or times out. */
  readonly signal: AbortSignal;
  warn(message: string): void;
  /**
   * Runs another module as part of this task, such as `copy` to write a file atomically. It throws if that module
   * fails.
   */
  runModule(name: string, args: Readonly<Record<string, Json | undefined>>): Promise<ModuleResult>;
}

export interface ModuleDefinition<P extends ParamSpecs = ParamSpecs> {
  readonly name: string;
  readonly params?: P;
  /** Whether it may run under `--check`, where it must change nothing. If not, the task is skipped. */
  readonly supportsCheckMode?: boolean;
  /** An error that it throws fails the task, with the error's message. */
  run(context: ModuleContext<P>): Promise<ModuleResult> | ModuleResult;
}

export interface FilterDefinition<P extends ParamSpecs = ParamSpecs, I extends ParamSpec = ParamSpec> {
  readonly name: string;
  /** Without this, the input may be any value and is not converted. */
  readonly input?: I;
  /** Their order is the order of positional arguments. */
  readonly params?: P;
  /** It must have no side effects, because a template may be rendered more than once. */
  apply(input: ParamSpec extends I ? Json : ValueOf<I>, params: Params<P>): Json;
}

export interface LookupDefinition<P extends ParamSpecs = ParamSpecs> {
  readonly name: string;
  readonly params?: P;
  run(
    terms: readonly Json[],
    params: Params<P>,
    context: { readonly cwd: string; readonly signal: AbortSignal },
  ): Promise<readonly Json[]> | readonly Json[];
}
