import type { LineWriter } from './line-writer.js';
import { LINE_BREAK, type Place, type ScalarStyle, UNPRINTABLE } from './scalar-style.js';

const ESCAPES = new Map(
  Object.entries({
    '\0': '0',
    '\x07': 'a',
    '\b': 'b',
    '\t': 't',
    '\n': 'n',
    '\v': 'v',
    '\f': 'f',
    '\r': 'r',
    '\x1b': 'e',
    '"': '"',
    '\\': '\\',
    '\x85': 'N',
    '\xa0': '_',
    '\u2028': 'L',
    '\u2029': 'P',
  }),
);

export function writeScalar(writer: LineWriter, text: string, style: ScalarStyle, place: Place): void {
  if (style === '|' || style === '>') {
    writeBlock(writer, text, style);
    return;
  }
  writer.word(style);
  if (style === '"') writeEscaped(writer, text, place);
  else writeFolded(writer, text, style, place);
  writer.put(style);
}

/** Words, single spaces and single line breaks. */
function piecesOf(text: string): string[] {
  return text.match(/[^ \n\u2028\u2029]+|[\s\S]/g) ?? [];
}

/** A line is broken at the first lone space past the width. */
function wrapsAt(writer: LineWriter, pieces: readonly string[], index: number): boolean {
  return pieces[index] === ' ' && writer.isFull && index > 0 && index < pieces.length - 1 && pieces[index - 1] !== ' ';
}

function writeFolded(writer: LineWriter, text: string, quote: string, { isKey }: Place): void {
  const pieces = piecesOf(quote === '' ? text : text.replaceAll("'", "''"));
  let broken = false;
  for (const [index, piece] of pieces.entries()) {
    if (LINE_BREAK.test(piece)) {
      // A reader folds one newline into a space, so the first of a run is doubled.
      if (!broken && piece === '\n') writer.endLine();
      writer.endLine(piece);
    } else if (!isKey && wrapsAt(writer, pieces, index) && pieces[index + 1] !== ' ') writer.startLine();
    else {
      if (broken) writer.startLine();
      writer.put(piece);
    }
    broken = LINE_BREAK.test(piece);
  }
  if (broken) writer.startLine();
}

function writeEscaped(writer: LineWriter, text: string, { isKey, allowUnicode }: Place): void {
  const special = new RegExp(`["\\\\\\n\\u2028\\u2029]|${allowUnicode ? UNPRINTABLE.source : '[^ -~]'}`, 'gu');
  const pieces = piecesOf(text.replace(special, escapeCharacter));
  for (const [index, piece] of pieces.entries()) {
    if (isKey || !wrapsAt(writer, pieces, index)) writer.put(piece);
    else {
      writer.startLine();
      if (pieces[index + 1] === ' ') writer.put('\\');
    }
  }
}

function escapeCharacter(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  const [letter, width] = hex.length <= 2 ? ['x', 2] : hex.length <= 4 ? ['u', 4] : ['U', 8];
  return `\\${ESCAPES.get(character) ?? letter + hex.padStart(width, '0')}`;
}

function writeBlock(writer: LineWriter, text: string, style: '|' | '>'): void {
  const keeps = /(?:^|[\n\u2028\u2029])[\n\u2028\u2029]$/.test(text);
  const chomping = keeps ? '+' : LINE_BREAK.test(text.slice(-1)) ? '' : '-';
  writer.word(`${style}${/^[ \n\u2028\u2029]/.test(text) ? writer.step : ''}${chomping}`);
  writer.openEnded = keeps;
  writer.endLine();
  const lines = text.split(/([\n\u2028\u2029])/);
  for (let index = 0; index < lines.length; index += 2) {
    const [line = '', end] = lines.slice(index, index + 2);
    if (line !== '') writer.startLine();
    if (line !== '') writeBlockLine(writer, line, style);
    const following = style === '>' && end === '\n' ? lines.slice(index + 2).join('') : '';
    if (/^[^ ]/.test(line) && /^[\n\u2028\u2029]*[^ \n\u2028\u2029]/.test(following)) writer.endLine();
    if (end !== undefined) writer.endLine(end);
  }
}

function writeBlockLine(writer: LineWriter, line: string, style: '|' | '>'): void {
  const pieces = style === '>' ? piecesOf(line) : [line];
  for (const [index, piece] of pieces.entries()) {
    if (index > 0 && piece === ' ' && pieces[index + 1] !== ' ' && writer.isFull) writer.startLine();
    else writer.put(piece);
  }
}
