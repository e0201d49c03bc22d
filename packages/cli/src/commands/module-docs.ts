import type { ModuleDescription, OptionDescription } from '@tsible/library';
import { moduleDocs } from '@tsible/modules/docs';

export interface DocumentedModule extends ModuleDescription {
  readonly summary: string;
  readonly options: readonly (OptionDescription & { readonly description: string })[];
  /** A YAML list of tasks. */
  readonly example: string;
}

/** Adds the manual's text to a module's description. A test makes sure that none is missing. */
export function withDocs(module: ModuleDescription): DocumentedModule {
  const { summary = '', options = {}, example = '' } = moduleDocs[module.name] ?? {};
  return {
    ...module,
    summary,
    options: module.options.map((option) => ({ ...option, description: options[option.name] ?? '' })),
    example: example.trim(),
  };
}
