import { didYouMean } from '@tsible/core/text';
import { CommandLineError } from './errors.js';
import type { Options } from './option.js';

/** The parsed command line, keyed by the names in the options table. */
export class Arguments<Name extends string> {
  readonly positionals: string[] = [];
  readonly given: { readonly name: Name; readonly flag: string; readonly value: string }[] = [];

  all(name: Name): string[] {
    return this.given.filter((entry) => entry.name === name).map(({ value }) => value);
  }

  has(name: Name): boolean {
    return this.all(name).length > 0;
  }

  last(name: Name): string | undefined {
    return this.all(name).at(-1);
  }

  integer(name: Name): number | undefined {
    const entry = this.given.findLast((candidate) => candidate.name === name);
    if (entry === undefined || /^[+-]?\d+$/.test(entry.value)) return entry && Number(entry.value);
    throw new CommandLineError(`${entry.flag} takes a whole number, not '${entry.value}'.`);
  }

  choice<const Choice extends string>(name: Name, choices: readonly Choice[]): Choice | undefined {
    const entry = this.given.findLast((candidate) => candidate.name === name);
    const chosen = choices.find((choice) => choice === entry?.value);
    if (entry === undefined || chosen !== undefined) return chosen;
    throw new CommandLineError(`${entry.flag} takes one of ${choices.join(', ')}, not '${entry.value}'.`);
  }

  refuseTogether(...names: readonly Name[]): void {
    const [first, second] = names.flatMap((name) => this.given.find((entry) => entry.name === name)?.flag ?? []);
    if (second !== undefined) throw new CommandLineError(`${first} and ${second} cannot be used together.`);
  }
}

/** Reads a command line as Python's argparse does, so `-vvv`, `-CD`, `-eb=2` and `--syntax` all work as in Ansible. */
export function parseArguments<O extends Options>(argv: readonly string[], options: O): Arguments<keyof O & string> {
  const args = new Arguments<keyof O & string>();
  const rest = [...argv];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') args.positionals.push(...rest.splice(0));
    else if (!/^-./.test(word)) args.positionals.push(word);
    else args.given.push(readOption(word, rest, options));
  }
  return args;
}

function readOption(word: string, rest: string[], options: Options): { name: string; flag: string; value: string } {
  const [, flag = word, attached] = (word.startsWith('--') ? /^([^=]*)(?:=(.*))?$/s : /^(..)(.+)?$/s).exec(word) ?? [];
  const name = findOption(flag, options);
  if (options[name]?.value !== undefined) {
    const value = (flag.length === 2 ? attached?.replace(/^=/, '') : attached) ?? rest.shift();
    if (value === undefined) throw new CommandLineError(`${flag} needs a value.`);
    return { name, flag, value };
  }
  if (attached !== undefined && flag.length > 2) throw new CommandLineError(`${flag} takes no value.`);
  if (attached !== undefined) rest.unshift(`-${attached}`);
  return { name, flag, value: '' };
}

function findOption(flag: string, options: Options): string {
  const named = (matches: (spelling: string) => boolean): string[] =>
    Object.keys(options).filter((name) => options[name]?.flags.some(matches));
  const exact = named((spelling) => spelling === flag);
  const [name, other] =
    exact.length > 0
      ? exact
      : named((spelling) => flag.startsWith('--') && spelling.startsWith(flag)).filter((key) => !options[key]?.isOwn);
  if (name !== undefined && other === undefined) return name;
  const spellings = Object.values(options).flatMap(({ flags }) => flags);
  if (name === undefined)
    throw new CommandLineError(`Unknown option ${flag}.`, flag.length > 2 ? didYouMean(flag, spellings) : undefined);
  throw new CommandLineError(
    `${flag} could mean ${spellings.filter((spelling) => spelling.startsWith(flag)).join(' or ')}.`,
  );
}
