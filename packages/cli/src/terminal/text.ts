import { displayWidth } from '@tsible/core/text';

const PLAIN = /^[ -~]*$/;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
export const SPINNER_STEP_MS = 125;

/** Escapes the control characters in one line, including Unicode marks that reorder or break a line. */
export function printable(text: string): string {
  if (PLAIN.test(text)) return text;
  return text.replaceAll('\t', '    ').replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (control) => {
    const code = control.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, '0')}`;
  });
}

export function widthOf(text: string): number {
  return PLAIN.test(text) ? text.length : displayWidth(text);
}

/** Breaks a printable line into pieces of at most `columns`, after a space where one is near the edge. */
export function wrap(line: string, columns: number): string[] {
  if (widthOf(line) <= columns) return [line];
  const pieces: string[] = [];
  let [piece, used] = ['', 0];
  for (const character of line) {
    const width = widthOf(character);
    if (used + width > columns && piece !== '') {
      const space = piece.lastIndexOf(' ') + 1;
      const end = character !== ' ' && space > piece.length * 0.7 ? space : piece.length;
      pieces.push(piece.slice(0, end));
      piece = piece.slice(end);
      used = widthOf(piece);
    }
    piece += character;
    used += width;
  }
  return [...pieces, piece];
}

/** Shortens a printable line to `columns`, with an ellipsis. The last `keptEnd` columns are kept from its end. */
export function cut(line: string, columns: number, keptEnd = 0): string {
  if (widthOf(line) <= columns) return line;
  if (columns < 1) return '';
  const characters = [...line];
  const start = leading(characters, columns - 1 - keptEnd);
  return `${start.join('')}…${leading(characters.reverse(), keptEnd).reverse().join('')}`;
}

function leading(characters: readonly string[], columns: number): string[] {
  let used = 0;
  for (const [index, character] of characters.entries()) {
    used += widthOf(character);
    if (used > columns) return characters.slice(0, index);
  }
  return [...characters];
}

export function duration(ms: number): string {
  const tenths = Math.max(0, Math.floor(ms / 100));
  if (tenths < 600) return `${(tenths / 10).toFixed(1)}s`;
  const seconds = Math.floor(tenths / 10);
  const [large, small, units] =
    seconds < 3600 ? [seconds / 60, seconds % 60, 'ms'] : [seconds / 3600, (seconds / 60) % 60, 'hm'];
  return `${Math.floor(large)}${units[0]}${String(Math.floor(small)).padStart(2, '0')}${units[1]}`;
}

export function spinner(now: number): string {
  return SPINNER.charAt(Math.floor(now / SPINNER_STEP_MS) % SPINNER.length);
}
