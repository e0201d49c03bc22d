/** One flag of a command. */
export interface Option {
  /** Every spelling with its dashes, as the help shows them. */
  readonly flags: readonly string[];
  /** The placeholder of its value in the help; absent if it takes none. */
  readonly value?: string;
  readonly help: string;
  /**
   * True for an option that Ansible lacks. It cannot be abbreviated, so that abbreviations of Ansible's options stay
   * unambiguous.
   */
  readonly isOwn?: boolean;
}

export type Options = Readonly<Record<string, Option>>;

export interface CommandLine<O extends Options> {
  readonly name: string;
  readonly usage: string;
  /** The allowed values of the first operand, for completion. */
  readonly operands?: readonly string[];
  readonly summary: string;
  readonly options: O;
  readonly examples: readonly string[];
}

/** `spec` is the spellings and then any placeholder, as in `-f --forks FORKS`. */
export function option(spec: string, help: string): Option {
  const words = spec.split(' ');
  const value = words.find((word) => !word.startsWith('-'));
  return { flags: words.filter((word) => word !== value), help, ...(value === undefined ? {} : { value }) };
}

export function ownOption(spec: string, help: string): Option {
  return { ...option(spec, help), isOwn: true };
}

const WIDTH = 100;
const INDENT = 30;

export function helpText({ name, usage, summary, options, examples }: CommandLine<Options>): string {
  const rows = Object.values(options).map(({ flags, value, help }) => {
    const lead = `  ${flags.join(', ')}${value === undefined ? '' : ` ${value}`}`;
    const lines = help.match(new RegExp(`\\S.{0,${WIDTH - INDENT - 1}}(?=\\s|$)`, 'g')) ?? [];
    const margin = `\n${' '.repeat(INDENT)}`;
    return `${lead.length < INDENT - 1 ? lead.padEnd(INDENT) : lead + margin}${lines.join(margin)}`;
  });
  return `usage: ${name} ${usage}\n\n${summary}\n\noptions:\n${rows.join('\n')}\n\nexamples:\n${examples.map((example) => `  ${name} ${example}`).join('\n')}\n`;
}
