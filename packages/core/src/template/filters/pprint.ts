import { regex, repr, splitLines } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { textLength } from '../python/text.js';

const WIDTH = 80;

/** Since 2.19 Ansible prints a list or dict on one line, unsorted. Only long text is still cut up, after spaces. */
export const pprint = defineFilter({
  name: 'ansible.builtin.pprint',
  input: arg.any(),
  apply(value) {
    if (typeof value !== 'string' || textLength(repr(value)) <= WIDTH) return repr(value);
    const lines = splitLines(value, { keepEnds: true });
    const literals = lines.flatMap((line, index) => cut(line, index === lines.length - 1)).map(repr);
    return literals.length === 1 ? repr(value) : `(${literals.join('\n ')})`;
  },
});

function cut(line: string, isLast: boolean): string[] {
  const words = regex('\\S+\\s*|\\s+')
    .findAll(line)
    .map((match) => match.text);
  const pieces: string[] = [];
  for (const [index, word] of words.entries()) {
    const room = WIDTH - (isLast && index === words.length - 1 ? 2 : 1);
    const last = pieces.at(-1);
    pieces.push(last !== undefined && textLength(repr(last + word)) <= room ? pieces.pop() + word : word);
  }
  return pieces;
}
