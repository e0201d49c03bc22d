import type { Position } from '../errors/index.js';
import type { Secrets } from '../secrets/index.js';
import type { Basis, Expression, Raw, Scope, TemplateFileOptions, UnknownCause, Value } from '../values/index.js';

/** What templates need from the rest of a run. It is passed in, so that this folder imports none of it. */
export interface TemplateEnvironment {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly signal: AbortSignal;
  /** Reads a file on the controller, and decrypts it if it is a vault. */
  readFile(path: string): Buffer;
  /** Every document of a YAML text, as untrusted values. */
  parseYaml(text: string): Value[];
  encrypt(plain: Uint8Array, password: string, options: { readonly id?: string; readonly salt?: Uint8Array }): string;
  decrypt(ciphertext: string, password: string): Buffer;
  /** If true, only the lookups that read the project and the environment may run. */
  readonly isInert?: boolean;
  /** If true, no lookup writes a file, and one runs a command only where the render's context allows it. */
  readonly isPlan?: boolean;
  /** Registers text that the run must mask. */
  noteSecret(text: string): void;
  /** Tracks which ordinary words from a vault a render read, and the results that they went into. */
  readonly secrets?: Pick<Secrets, 'collectWords' | 'noteRendered' | 'mask'>;
  /** Whether exactly this text was loaded from the user's own files, so that it may be evaluated as an expression. */
  isProjectText(text: string): boolean;
  matchHosts(pattern: string): readonly string[];
  /** A setting by Ansible's name for it, such as `DEFAULT_FORKS`. */
  setting(name: string): Value | undefined;
  /** The receiver drops repeats of one message at one position. */
  warn(message: string, position?: Position): void;
}

/** Where a template is rendered. */
export interface RenderContext {
  readonly scope: Scope;
  /** The directories that lookups search, in order: the roles', the task's, the playbook's. The last is always the playbook's. */
  readonly searchPath: readonly string[];
  /** The role subdirectory that `first_found` searches. It depends on the task's module. */
  readonly folder?: 'files' | 'templates' | 'vars';
  /** Called before any operation that has side effects or a varying result. It may throw to prevent the operation. */
  readonly beforeEffect?: () => void;
  /** Called for each file, glob and environment variable that a template reads or looks for on the controller. */
  readonly onRead?: ((kind: 'file' | 'missing' | 'glob' | 'env', name: string) => void) | undefined;
  readonly plan?: PlanReader | undefined;
}

/** The task that renders under `--plan`. It hears of each value that is not plainly known. */
export interface PlanReader {
  readonly mayRunCommands: boolean;
  onUnknown(cause: UnknownCause): void;
  onAssumed(basis: Basis): void;
  /** Throws if the run will have changed what is at this absolute path of the controller. */
  onControllerPath(path: string): void;
  /** Throws if the run will have changed objects on a server. */
  onServerRead(): void;
}

export type FileOptions = TemplateFileOptions;

export interface RenderOptions {
  /** Put Ansible's `<< error 1 - ... >>` markers in place of undefined values, as task names and `debug` do. */
  readonly markErrors?: boolean;
}

/**
 * Results are finished data: nothing lazy or undefined is left in them, and `omit` only as the whole result.
 * They may share structure with variables, so callers never change them in place.
 */
export interface Templar {
  render(raw: Raw, context: RenderContext, options?: RenderOptions): Promise<Value>;
  evaluate(expression: Expression, context: RenderContext, options?: RenderOptions): Promise<Value>;
  /** A condition, in any of the forms that `when` has had. */
  test(condition: Expression, context: RenderContext): Promise<boolean>;
  /** Renders the file at an absolute path, with `ansible_managed` and the `template_*` variables. */
  renderFile(path: string, context: RenderContext, options?: FileOptions): Promise<string>;
  /** The items of `loop`, or with the name of a lookup those of `with_<lookup>`. */
  loopItems(terms: Raw, lookup: string | undefined, context: RenderContext): Promise<Value[]>;
  /** The names that may follow `with_`, short and full. */
  lookupNames(): Iterable<string>;
}
