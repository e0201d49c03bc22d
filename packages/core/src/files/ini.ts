import { Position, type Source, UsageError } from '../errors/index.js';
import { ConfigError, parseConfig } from '../text/index.js';

export interface Line {
  readonly text: string;
  /** The position of the line's first non-blank character. */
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

/** A settings file, such as ansible.cfg. A key may be repeated. */
export function parseIni(source: Source): IniEntry[] {
  try {
    return parseConfig(source.text, { inlineComments: true }).flatMap(({ name, options }) =>
      options.map(({ key, value, offset }) => ({
        section: name,
        key,
        value: value ?? '',
        position: new Position(source, offset),
      })),
    );
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const position = new Position(source, error.offset);
    if (error.fault !== 'no-section')
      throw new UsageError('ini-syntax', "Expected a section header or 'key = value'.", { position });
    const hint = 'Put [defaults] above it.';
    throw new UsageError('ini-syntax', 'A setting comes before the first section.', { position, hint });
  }
}
