import type { Page } from './page.js';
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

export function writeScalar(page: Page, text: string, style: ScalarStyle, place: Place): void {
  if (style === '|' || style === '>') {
    writeBlock(page, text, style);
    return;
  }
  page.word(style);
  if (style === '"') writeEscaped(page, text, place);
  else writeFolded(page, text, style, place);
  page.put(style);
}

/** Words, single spaces and single line breaks. */
function piecesOf(text: string): string[] {
  return text.match(/[^ \n\u2028\u2029]+|[\s\S]/g) ?? [];
}

/** A line is broken at the first lone space past the width. */
function wrapsAt(page: Page, pieces: readonly string[], index: number): boolean {
  return pieces[index] === ' ' && page.isFull && index > 0 && index < pieces.length - 1 && pieces[index - 1] !== ' ';
}

function writeFolded(page: Page, text: string, quote: string, { isKey }: Place): void {
  const pieces = piecesOf(quote === '' ? text : text.replaceAll("'", "''"));
  let broken = false;
  for (const [index, piece] of pieces.entries()) {
    if (LINE_BREAK.test(piece)) {
      // A reader folds one newline into a space, so the first of a run is doubled.
      if (!broken && piece === '\n') page.endLine();
      page.endLine(piece);
    } else if (!isKey && wrapsAt(page, pieces, index) && pieces[index + 1] !== ' ') page.startLine();
    else {
      if (broken) page.startLine();
      page.put(piece);
    }
    broken = LINE_BREAK.test(piece);
  }
  if (broken) page.startLine();
}

function writeEscaped(page: Page, text: string, { isKey, allowUnicode }: Place): void {
  const special = new RegExp(`["\\\\\\n\\u2028\\u2029]|${allowUnicode ? UNPRINTABLE.source : '[^ -~]'}`, 'gu');
  const pieces = piecesOf(text.replace(special, escapeCharacter));
  for (const [index, piece] of pieces.entries()) {
    if (isKey || !wrapsAt(page, pieces, index)) page.put(piece);
    else {
      page.startLine();
      if (pieces[index + 1] === ' ') page.put('\\');
    }
  }
}

function escapeCharacter(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  const [letter, width] = hex.length <= 2 ? ['x', 2] : hex.length <= 4 ? ['u', 4] : ['U', 8];
  return `\\${ESCAPES.get(character) ?? letter + hex.padStart(width, '0')}`;
}

function writeBlock(page: Page, text: string, style: '|' | '>'): void {
  const keeps = /(?:^|[\n\u2028\u2029])[\n\u2028\u2029]$/.test(text);
  const chomping = keeps ? '+' : LINE_BREAK.test(text.slice(-1)) ? '' : '-';
  page.word(`${style}${/^[ \n\u2028\u2029]/.test(text) ? page.step : ''}${chomping}`);
  page.openEnded = keeps;
  page.endLine();
  const lines = text.split(/([\n\u2028\u2029])/);
  for (let index = 0; index < lines.length; index += 2) {
    const [line = '', end] = lines.slice(index, index + 2);
    if (line !== '') page.startLine();
    if (line !== '') writeBlockLine(page, line, style);
    const following = style === '>' && end === '\n' ? lines.slice(index + 2).join('') : '';
    if (/^[^ ]/.test(line) && /^[\n\u2028\u2029]*[^ \n\u2028\u2029]/.test(following)) page.endLine();
    if (end !== undefined) page.endLine(end);
  }
}

function writeBlockLine(page: Page, line: string, style: '|' | '>'): void {
  const pieces = style === '>' ? piecesOf(line) : [line];
  for (const [index, piece] of pieces.entries()) {
    if (index > 0 && piece === ' ' && pieces[index + 1] !== ' ' && page.isFull) page.startLine();
    else page.put(piece);
  }
}
