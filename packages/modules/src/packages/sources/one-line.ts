import { linesOf, textOf } from '../../shared/text-file.js';

/** A line of a sources.list file that names a source, also if it is commented out. */
export interface SourceLine {
  /** Its words, with single spaces. */
  readonly source: string;
  readonly enabled: boolean;
  readonly comment: string;
}

export function parseSourceLine(line: string): SourceLine | undefined {
  const [, hash, source, comment = ''] = /^\s*(#?)\s*(deb(?:-src)?\s[^#]*)(?:#(.*))?$/s.exec(line) ?? [];
  return source === undefined
    ? undefined
    : { source: source.trim().split(/\s+/).join(' '), enabled: hash === '', comment: comment.trim() };
}

export function formatSource({ source, comment }: SourceLine): string {
  return comment === '' ? source : `${source} # ${comment}`;
}

export function linesFor(text: string, source: string): SourceLine[] {
  return linesOf(text)
    .flatMap((line) => parseSourceLine(line) ?? [])
    .filter((line) => line.source === source);
}

/** Replaces each line for the source with what `edit` returns. Other lines are unchanged. */
export function editSource(text: string, source: string, edit: (found: SourceLine, line: string) => string[]): string {
  return textOf(
    linesOf(text).flatMap((line) => {
      const found = parseSourceLine(line);
      return found?.source === source ? edit(found, line) : line;
    }),
  );
}

/** The source's address, without its scheme and credentials. */
export function suggestedName(source: string): string {
  const [, address = ''] = source.replace(/\[[^\]]+\]|\w+:\/\//g, '').split(/\s+/);
  return (address.replace(/^[^@]*@/, '').match(/[a-zA-Z\d]+/g) ?? []).join('_');
}
