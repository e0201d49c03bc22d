import type { ModuleDescription, OptionDescription } from '@tsible/library';

type Quote = (word: string) => string;

export function moduleText(module: ModuleDescription): string {
  const rows = module.options.map((option) => optionCells(option, String));
  const width = (column: number): number => Math.max(...rows.map((cells) => cells[column]?.length ?? 0));
  const lines = rows.map((cells) =>
    `  ${cells.map((cell, column) => cell.padEnd(width(column))).join('  ')}`.trimEnd(),
  );
  return [[module.name], lines, moduleNotes(module, String)]
    .filter((part) => part.length > 0)
    .map((part) => part.join('\n'))
    .join('\n\n');
}

/** Its name, its type, and all else. docs/modules.md is made of these too, with names in backquotes. */
export function optionCells(option: OptionDescription, quote: Quote): [string, string, string] {
  const { name, type, required, default: fallback, choices, aliases, secret } = option;
  const isPlain = typeof fallback === 'string' && /^[!-~]+$/.test(fallback);
  const notes = [
    required && 'required',
    choices.length > 0 && `one of ${choices.map(quote).join(', ')}`,
    fallback !== null && `default ${quote(isPlain ? fallback : JSON.stringify(fallback))}`,
    aliases.length > 0 && `also named ${aliases.map(quote).join(', ')}`,
    secret && 'secret',
  ];
  return [quote(name), type, notes.filter(Boolean).join('; ')];
}

export function moduleNotes(module: ModuleDescription, quote: Quote): string[] {
  const listing = (lead: string, lists: readonly (readonly string[])[]): string[] =>
    lists.filter((names) => names.length > 0).map((names) => `${lead} ${names.map(quote).join(', ')}.`);
  return [
    ...listing('Also named', [module.aliases]),
    ...listing('Free-form text goes to', [module.freeForm === null ? [] : [module.freeForm]]),
    ...(module.takesOtherOptions ? ['Takes other options too.'] : []),
    ...listing('At most one of', module.mutuallyExclusive),
    ...listing('At least one of', module.requiredOneOf),
    ...listing('All or none of', module.requiredTogether),
    ...listing('Only through the bridge:', [module.unimplemented]),
    module.supportsCheckMode ? 'Supports check mode.' : 'Skipped in check mode.',
  ];
}
