/** A module's entry in the manual. Types, defaults, choices and aliases come from its definition, so do not repeat them. */
export interface ModuleDoc {
  readonly summary: string;
  /** A description of every option. Code goes in backquotes. */
  readonly options: Readonly<Record<string, string>>;
  /** A YAML list of tasks. A test runs it as it stands. */
  readonly example: string;
}

/** By the module's full name. */
export type ModuleDocs = Readonly<Record<string, ModuleDoc>>;
