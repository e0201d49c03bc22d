import { Position, type Source, UsageError } from '../errors/index.js';

export interface Line {
  readonly text: string;
  /** Its first character that is not blank. */
  readonly position: Position;
}

export interface IniEntry {
  readonly section: string;
  readonly key: string;
  readonly value: string;
  readonly position: Position;
}

/** The lines that are neither blank nor comments, trimmed. */
export function* contentLines(source: Source): Generator<Line> {
  for (const { 0: line, index } of source.text.matchAll(/[^\n]+/g)) {
    const text = line.trim();
    if (text === '' || text.startsWith('#') || text.startsWith(';')) continue;
    const indent = line.length - line.trimStart().length;
    yield { text, position: new Position(source, index + indent) };
  }
}

/** A settings file as Python's `configparser` reads it: `=` or `:`, `;` comments, and deeper lines that continue a value. */
export function parseIni(source: Source): IniEntry[] {
  const entries: IniEntry[] = [];
  let section: string | undefined;
  let open: IniEntry | undefined;
  let end = 0;
  for (const { text: whole, position } of contentLines(source)) {
    const text = whole.replace(/\s;.*/, '').trimEnd();
    const header = /^\[(.+)\]/.exec(text)?.[1];
    const [, key, value] = /^([^=:]+?)\s*[=:]\s*(.*)$/.exec(text) ?? [];
    if (open !== undefined && position.locate().column > open.position.locate().column) {
      const blanks = source.text.slice(end, position.offset).match(/\n[^\S\n]*(?=\n)/g) ?? [];
      open = { ...open, value: `${open.value}${'\n'.repeat(blanks.length)}\n${text}` };
      entries.splice(-1, 1, open);
    } else if (header !== undefined) {
      [section, open] = [header, undefined];
    } else if (section === undefined) {
      throw new UsageError('ini-syntax', 'A setting comes before the first section.', {
        position,
        hint: 'Put [defaults] above it.',
      });
    } else if (key === undefined || value === undefined) {
      throw new UsageError('ini-syntax', "Expected a section header or 'key = value'.", { position });
    } else {
      open = { section, key: key.toLowerCase(), value, position };
      entries.push(open);
    }
    end = position.offset + whole.length;
  }
  return entries;
}
