// The forms that a secret takes in output.

import { encodeLossless, quoteShellWord } from '../text/index.js';
import { repr, toJson } from '../values/index.js';

export type Range = readonly [from: number, to: number];

/** Lines of base64 are wrapped at 60 columns or more. */
const WRAPPED_WIDTH = 60;

/** The secret as it appears in messages, commands and URLs, and as its bytes read in decoded base64. */
export function quotedSpellings(secret: string): string[] {
  if (/^[\w.-]*$/.test(secret)) return [secret];
  const inner = (quoted: string): string => (quoted === secret ? secret : quoted.slice(1, -1));
  const bytes = encodeLossless(secret).toString('latin1');
  const address = bytes.replace(/[^\w.~-]/g, (byte) => `%${Buffer.from(byte, 'latin1').toString('hex').toUpperCase()}`);
  const spellings = [
    secret,
    bytes,
    ...[JSON.stringify, toJson, repr, quoteShellWord].map((quote) => inner(quote(secret))),
    // Between YAML's or SQL's single quotes.
    secret.replaceAll("'", "''"),
    address,
    address.replaceAll('%2F', '/'),
    address.replaceAll('%20', '+'),
  ];
  return [...new Set(spellings)];
}

/**
 * Inside longer base64, a secret's encoding depends on its offset, and its two ends depend on the neighbouring bytes.
 */
export function base64Spellings(secret: string): { readonly whole: string; readonly inner: readonly string[] } {
  const bytes = encodeLossless(secret);
  const inner = [0, 1, 2].map((skip) => bytes.toString('base64', skip, bytes.length - ((bytes.length - skip) % 3)));
  return { whole: bytes.toString('base64'), inner };
}

/**
 * Runs `find` on the decoded base64 in a text, which may be wrapped over lines, and returns the matches' ranges in the
 * text.
 */
export function findInBase64(text: string, find: (decoded: string) => readonly Range[]): Range[] {
  const found: Range[] = [];
  const start = /[\w+/-]{11,}/g;
  const nextLine = /(\s{1,80})([\w+/-]+)/y;
  for (let match = start.exec(text); match !== null; match = start.exec(text)) {
    const lines = [{ at: match.index, text: match[0] }];
    for (let line = match[0]; line.length >= WRAPPED_WIDTH && line.length % 4 === 0; ) {
      nextLine.lastIndex = start.lastIndex;
      const [, gap = '', next = ''] = nextLine.exec(text) ?? [];
      lines.push({ at: start.lastIndex + gap.length, text: next });
      start.lastIndex += gap.length + next.length;
      line = next;
    }
    const decoded = Buffer.from(lines.map((line) => line.text).join(''), 'base64').toString('latin1');
    const placeOf = placer(lines);
    for (const [from, to] of find(decoded))
      found.push([placeOf(Math.floor((from * 4) / 3)), placeOf(Math.ceil((to * 4) / 3) - 1) + 1]);
  }
  return found;
}

/** Turns offsets in the joined lines, asked for in order, into offsets in the text. */
function placer(lines: readonly { readonly at: number; readonly text: string }[]): (offset: number) => number {
  let [index, before] = [0, 0];
  return (offset) => {
    for (let line = lines[index]; line !== undefined; line = lines[++index]) {
      if (offset < before + line.text.length) return line.at + Math.max(0, offset - before);
      before += line.text.length;
    }
    return 0;
  };
}
