import { Position, type Source, UsageError } from '../errors/index.js';
import { ConfigError, type ConfigOption, parseConfig } from '../text/index.js';

export interface Line {
  readonly text: string;
  /** The position of the line's first non-blank character. */
  readonly position: Position;
}

export interface IniEntry {
  readonly section: string;
  readonly key: string;
  readonly value: string;
  /** It is written under `[DEFAULT]`, which every other section inherits. */
  readonly isInherited: boolean;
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

/** A settings file, such as ansible.cfg. A key may be repeated, and then the last entry counts. */
export function parseIni(source: Source): IniEntry[] {
  try {
    const sections = parseConfig(source.text, { inlineComments: true });
    const common = sections.flatMap(({ name, options }) => (name === 'DEFAULT' ? options : []));
    const entries = (section: string, options: readonly ConfigOption[], isInherited: boolean): IniEntry[] =>
      options.map(({ key, value, offset }) => ({
        section,
        key,
        value: value ?? '',
        isInherited,
        position: new Position(source, offset),
      }));
    return [
      ...sections.flatMap(({ name }) => entries(name, common, true)),
      ...sections.flatMap(({ name, options }) => entries(name, options, false)),
    ];
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const position = new Position(source, error.offset);
    if (error.fault !== 'no-section')
      throw new UsageError('ini-syntax', "Expected a section header or 'key = value'.", { position });
    const hint = 'Put [defaults] above it.';
    throw new UsageError('ini-syntax', 'A setting comes before the first section.', { position, hint });
  }
}
