import type { ModuleDescription, OptionDescription } from '@tsible/library';
import { wrap } from '../terminal/text.js';
import type { DocumentedModule } from './module-docs.js';

type Quote = (word: string) => string;

const WIDTH = 100;

export function moduleText(module: DocumentedModule): string {
  const options = module.options.flatMap((option) => [
    ...wrapped(`${option.name} (${optionTraits(option, String)})`, '  ', '    '),
    ...wrapped(option.description, '      '),
  ]);
  const notes = moduleNotes(module, String).flatMap((note) => wrapped(note, ''));
  return [[module.name], wrapped(module.summary, ''), options, notes, ['Example:', '', module.example]]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** A task in YAML. The required options come first, and the others are commented out. */
export function moduleSnippet({ name, summary, options }: DocumentedModule): string {
  const lines = options
    .toSorted((a, b) => Number(b.required) - Number(a.required))
    .map((option) => {
      const key = `${option.required ? '' : '# '}${option.name}:`;
      return `    ${key.padEnd(23)} # (${optionTraits(option, String)}) ${option.description}`;
    });
  return [`- name: ${JSON.stringify(summary)}`, `  ${name}:`, ...lines].join('\n');
}

function wrapped(text: string, firstIndent: string, indent = firstIndent): string[] {
  return wrap(text, WIDTH - indent.length).map((line, index) => (index === 0 ? firstIndent : indent) + line.trim());
}

/** An option's type, choices, default and aliases. docs/modules.md shows these too, with names in backquotes. */
export function optionTraits(option: OptionDescription, quote: Quote): string {
  const { type, required, default: fallback, choices, aliases, secret } = option;
  const isPlain = typeof fallback === 'string' && /^[!-~]+$/.test(fallback);
  const traits = [
    type,
    required && 'required',
    choices.length > 0 && `one of ${choices.map(quote).join(', ')}`,
    fallback !== null && `default ${quote(isPlain ? fallback : JSON.stringify(fallback))}`,
    aliases.length > 0 && `also named ${aliases.map(quote).join(', ')}`,
    secret && 'secret',
  ];
  return traits.filter(Boolean).join('; ');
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
