import { someOf } from '../../text/index.js';
import { type Entry, placesOf } from './entry.js';

/** Escapes all that could end or reorder a line, or that a terminal would act on. A raw byte is shown by its number. */
export function oneLine(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Cs}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    const number = code >= 0xdc80 && code <= 0xdcff ? code - 0xdc00 : code;
    return number > 0xff ? `\\u${number.toString(16).padStart(4, '0')}` : `\\x${number.toString(16).padStart(2, '0')}`;
  });
}

export function sourceOf({ tasks }: Entry, cwd: string): string {
  return someOf(placesOf(tasks, cwd));
}
