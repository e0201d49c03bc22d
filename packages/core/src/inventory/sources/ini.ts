import { didYouMean, ParseError, Position, type Source, TsibleError } from '../../errors/index.js';
import { contentLines, type Line, placeAt } from '../../files/index.js';
import { splitShellWords } from '../../text/index.js';
import { Dict, parseLiteral, type Raw } from '../../values/index.js';
import type { Group } from '../inventory.js';
import { addHosts, type SourceContext } from './source.js';

interface Section {
  readonly group: Group;
  readonly kind: string;
}

/** A group that is used before any section declares it. */
interface UndeclaredGroup {
  readonly position: Position;
  readonly parents: Group[];
}

const HEADER = /^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:[#;].*)?$/;
const KINDS = ['hosts', 'children', 'vars'];

export function readIniInventory(source: Source, context: SourceContext): void {
  const reader = new IniReader(context);
  for (const line of contentLines(source)) {
    try {
      reader.read(line);
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      // An inventory line may hold a password, which must not be quoted back.
      const quoted = { ...source, secret: source.secret === true || /pass|secret|token/i.test(line.text) };
      throw new ParseError(error.code === 'limit' ? error.code : 'inventory-syntax', error.message, {
        position: new Position(quoted, line.position.offset),
        hint: error.hint,
      });
    }
  }
  reader.finish();
}

class IniReader {
  #section: Section;
  readonly #promised = new Map<string, UndeclaredGroup>();

  constructor(private readonly context: SourceContext) {
    this.#section = { group: context.inventory.ungrouped, kind: 'hosts' };
  }

  read(line: Line): void {
    const [, name, kind = 'hosts'] = HEADER.exec(line.text) ?? [];
    if (name !== undefined) this.#open(name, kind, line);
    else if (/^\[.*\]$|^\[[^\]]*$/.test(line.text))
      throw invalid('Invalid section header.', 'Write [name], [name:vars] or [name:children], with no spaces.');
    else if (this.#section.kind === 'vars') this.#variable(line);
    else if (this.#section.kind === 'children') this.#child(line);
    else this.#hosts(line);
  }

  finish(): void {
    for (const [name, { position }] of this.#promised) {
      const declared = [...this.context.inventory.groups.keys()];
      throw new ParseError('inventory-syntax', `The group '${name}' is used here, but no section declares it.`, {
        position,
        hint: didYouMean(name, declared) ?? `Add a section [${name}], even an empty one.`,
      });
    }
  }

  #open(name: string, kind: string, { position }: Line): void {
    const { inventory } = this.context;
    if (!KINDS.includes(kind)) throw invalid(`The section type '${kind}' is unknown.`, didYouMean(kind, KINDS));
    const known = inventory.groups.size;
    const group = inventory.addGroup(name);
    this.#section = { group, kind };
    if (kind !== 'vars') {
      for (const parent of this.#promised.get(name)?.parents ?? []) inventory.addChild(parent, group);
      this.#promised.delete(name);
    } else if (inventory.groups.size > known && !this.#promised.has(name)) {
      this.#promised.set(name, { position, parents: [] });
    }
  }

  #child({ text, position }: Line): void {
    const name = /^([^:\]\s]+)\s*(?:#.*)?$/.exec(text)?.[1];
    if (name === undefined) throw invalid('Expected the name of one group.');
    const child = this.context.inventory.groups.get(name);
    if (child !== undefined) {
      this.context.inventory.addChild(this.#section.group, child);
    } else {
      const promised = this.#promised.get(name) ?? { position, parents: [] };
      promised.parents.push(this.#section.group);
      this.#promised.set(name, promised);
    }
  }

  #variable({ text, position }: Line): void {
    const [name, value] = this.#assignment(text, position);
    // The position would quote the line, which may hold a password.
    if (typeof value === 'string' && /^[^=]*=\s*[^\s'"].*\s[#;]\s/.test(text) && text.endsWith(value)) {
      const hidden = new Position({ ...position.source, secret: true }, position.offset);
      this.context.warn(
        `What looks like a comment is part of the value of '${name}', as in Ansible. Move it to a line of its own, or quote the value.`,
        hidden,
      );
    }
    this.context.inventory.setVariables(this.#section.group, placeAt(Dict.of<Raw>([name, value]), position));
  }

  #hosts({ text, position }: Line): void {
    const [entry = '', ...assignments] = splitShellWords(text, { comments: true });
    if (entry === '---' || (entry.endsWith(':') && !entry.endsWith('::'))) {
      throw invalid('This is not a host name.', 'If the file is YAML, give it the extension .yml.');
    }
    const vars = new Dict(assignments.map((assignment) => this.#assignment(assignment, position)));
    addHosts(this.context.inventory, entry, this.#section.group, placeAt(vars, position));
  }

  /** A value is a Python literal where it is a valid one, and otherwise text. */
  #assignment(text: string, position: Position): [string, Raw] {
    const [, name, value] = /^([^=]*?)\s*=\s*(.*)$/s.exec(text) ?? [];
    if (name === undefined || value === undefined) {
      throw invalid('Expected a variable as key=value.', 'Put quotes around a value that has spaces.');
    }
    const literal = parseLiteral(value);
    const raw = this.context.loader.trust(literal === undefined ? value : literal, position);
    this.context.loader.noteVariables(raw, position.source);
    return [name, raw];
  }
}

function invalid(message: string, hint?: string): ParseError {
  return new ParseError('inventory-syntax', message, { hint });
}
