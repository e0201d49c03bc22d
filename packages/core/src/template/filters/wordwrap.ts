import { ValueError } from '../../errors/index.js';
import { regex, splitLines } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { sliceText, strip, textLength } from '../python/text.js';

const [SPACE, LETTER, WORD_END] = [String.raw`[\t-\r ]`, String.raw`[^\d\W]`, String.raw`[\w!"'&.,?]`];
const AFTER_HYPHEN = `(?:(?<=${LETTER}{2}-)|(?<=${LETTER}-${LETTER}-))(?=${LETTER}-?${LETTER})`;
const DASH = String.raw`(?<=${WORD_END})-{2,}(?=\w)`;
/** Python's `textwrap` may break at spaces, after a hyphen between letters, and around a dash. */
const CHUNK = String.raw`${SPACE}+|${DASH}|[^\t-\r ]+?(?:-${AFTER_HYPHEN}|(?=${SPACE}|\Z|${DASH}))`;
const WORD_OR_SPACE = String.raw`${SPACE}+|[^\t-\r ]+`;

interface Wrapping {
  readonly width: number;
  readonly break_long_words: boolean;
  readonly break_on_hyphens: boolean;
}

export const wordwrap = defineFilter({
  name: 'ansible.builtin.wordwrap',
  input: arg.str(),
  args: {
    width: arg.int(79),
    break_long_words: arg.bool(true),
    wrapstring: arg.optional(arg.str()),
    break_on_hyphens: arg.bool(true),
  },
  apply(text, { wrapstring = '\n', ...wrapping }) {
    if (wrapping.width < 1 && text !== '') throw new ValueError('bad-argument', "'width' must be at least 1");
    return splitLines(text)
      .map((line) => wrap(line, wrapping).join(wrapstring))
      .join(wrapstring);
  },
});

function wrap(text: string, wrapping: Wrapping): string[] {
  const chunks = regex(wrapping.break_on_hyphens ? CHUNK : WORD_OR_SPACE)
    .findAll(text)
    .map((match) => match.text);
  const lines: string[] = [];
  while (chunks.length > 0) {
    if (lines.length > 0 && isBlank(chunks[0])) chunks.shift();
    const line = takeLine(chunks, wrapping);
    if (isBlank(line.at(-1))) line.pop();
    if (line.length > 0) lines.push(line.join(''));
  }
  return lines;
}

function takeLine(chunks: string[], { width, break_long_words, break_on_hyphens }: Wrapping): string[] {
  const line: string[] = [];
  let room = width;
  for (; chunks[0] !== undefined && textLength(chunks[0]) <= room; line.push(...chunks.splice(0, 1)))
    room -= textLength(chunks[0]);
  const [next = ''] = chunks;
  if (textLength(next) <= width) return line;
  if (!break_long_words) return line.length > 0 ? line : chunks.splice(0, 1);
  if (room === 0) return line;
  const fitting = sliceText(next, 0, room);
  const part = (break_on_hyphens ? /^.*[^-].*-/s.exec(fitting)?.[0] : undefined) ?? fitting;
  chunks[0] = next.slice(part.length);
  return [...line, part];
}

function isBlank(chunk: string | undefined): boolean {
  return chunk !== undefined && strip(chunk) === '';
}
