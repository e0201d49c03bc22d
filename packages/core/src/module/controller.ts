import type { Host, Target } from '../host/index.js';
import type { Dict, Raw, TemplateFileOptions, Value } from '../values/index.js';
import type { ModuleResult } from './define.js';

/** A change to the play's state. The engine applies it when every host has finished the task. */
export type Effect =
  | { readonly kind: 'set-facts'; readonly facts: Dict; readonly cacheable: boolean }
  | { readonly kind: 'include-vars'; readonly vars: Dict<Raw> }
  | { readonly kind: 'add-host'; readonly name: string; readonly groups: readonly string[]; readonly vars: Dict }
  | { readonly kind: 'group-by'; readonly group: string; readonly parents: readonly string[] }
  | { readonly kind: 'set-stats'; readonly data: Dict; readonly perHost: boolean; readonly aggregate: boolean };

/** For an action that joins two machines, or that must know how its host is reached. */
export interface Route {
  /** The task's own host, whatever `delegate_to` says. */
  readonly own: Target;
  readonly delegate: Target | undefined;
  /** The controller as a host, without become. */
  local(signal: AbortSignal): Host;
}

/** The controller's services that an action can use. */
export interface Controller {
  readonly inventoryHostname: string;
  /** Relative paths on the controller, such as the `dest` of `fetch`, start here. */
  readonly playbookDirectory: string;
  readonly verbosity: number;
  readonly noLog: boolean;
  /** The setting `facts_modules`. */
  readonly factsModules: readonly string[];
  /** A variable of the task's host, rendered; `undefined` if there is none. */
  variable(name: string): Promise<Value | undefined>;
  /** A gathered fact of the host that the task acts on, such as `pkg_mgr`. */
  fact(name: string): Value | undefined;
  /** Finds a file or folder as Ansible does: in the role, beside the task, beside the playbook. Fails if there is none. */
  findFile(folder: 'files' | 'templates' | 'vars', name: string): string;
  /** Finds a folder of variables: in a role's `vars`, or outside a role beside the task. Fails if there is none. */
  findVariablesFolder(name: string): string;
  /** The content of a vault-encrypted file; `undefined` if the file is not encrypted. */
  decryptFile(path: string): Buffer | undefined;
  /** Renders a template file, with `ansible_managed` and the `template_*` variables. */
  renderFile(path: string, options?: TemplateFileOptions): Promise<string>;
  /** Runs another module as part of this task, as `package` runs `apt`. */
  runModule(name: string, args: Dict): Promise<ModuleResult>;
  /** Renders an `unrendered` argument. With `markErrors`, undefined values become Ansible's `<< error >>` markers. */
  render(raw: Raw, options?: { readonly markErrors?: boolean }): Promise<Value>;
  /** Evaluates an `unrendered` argument as an expression without braces, marking undefined values. */
  evaluate(raw: Raw): Promise<Value>;
  /**
   * Returns the first false condition, as written, from an `unrendered` condition or list. `undefined` if all are true.
   */
  firstFalse(conditions: Raw): Promise<Value | undefined>;
  /** The variables in one of the project's files, with their templates still to be rendered. */
  loadVariables(path: string): Dict<Raw>;
  /** A variable as it was defined, unrendered. */
  definition(name: string): Raw | undefined;
  route(): Promise<Route>;
  /** The folder on the target that holds `async` jobs. */
  asyncDirectory(): Promise<string>;
  /** Prints the task's result even without `-v`. */
  showResult(): void;
  /** A line for the operator, such as "Pausing for 5 seconds". */
  notice(text: string): void;
  /** Asks the operator. Returns `undefined` in a non-interactive run. */
  ask(question: string, options: { readonly echo: boolean }): Promise<string | undefined>;
  /** The engine marks the task as changed if the effect changes the inventory. */
  apply(effect: Effect): void;
}
