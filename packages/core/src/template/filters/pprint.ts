import {
  compare,
  compareText,
  Dict,
  magnitude,
  repr,
  splitLines,
  Tuple,
  typeName,
  type Value,
} from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { listItems } from '../python/sequences.js';
import { textLength } from '../python/text.js';

const WIDTH = 80;

export const pprint = defineFilter({
  name: 'ansible.builtin.pprint',
  input: arg.any(),
  apply: (value) => layOut(withSortedKeys(value), 0, 0),
});

function withSortedKeys(value: Value): Value {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (value instanceof Tuple) return new Tuple(value.items.map(withSortedKeys));
  if (!(value instanceof Dict)) return value;
  const kindOf = (key: Value): string => (magnitude(key) === undefined ? typeName(key) : 'int');
  const entries = [...value].sort(([a], [b]) => compareText(kindOf(a), kindOf(b)) || compare(a, b));
  return new Dict(entries.map(([key, item]) => [key, withSortedKeys(item)]));
}

/** On one line if it fits between `column` and the `closers` that follow it, and otherwise a member a line. */
function layOut(value: Value, column: number, closers: number): string {
  const line = repr(value);
  if (textLength(line) <= WIDTH - column - closers) return line;
  if (typeof value === 'string') return layOutText(value, column, closers);
  const separator = `,\n${' '.repeat(column + 1)}`;
  if (value instanceof Dict) {
    const members = [...value].map(([key, item], index) => {
      const label = `${repr(key)}: `;
      return label + layOut(item, column + 1 + textLength(label), index === value.size - 1 ? closers + 1 : 1);
    });
    return `{${members.join(separator)}}`;
  }
  const items = listItems(value);
  if (items === undefined) return line;
  const close = Array.isArray(value) ? ']' : items.length === 1 ? ',)' : ')';
  const members = items.map((item, index) =>
    layOut(item, column + 1, index === items.length - 1 ? closers + close.length : 1),
  );
  return line.charAt(0) + members.join(separator) + close;
}

/** Long text becomes adjacent literals, cut after newlines and spaces. On its own it gets parentheses. */
function layOutText(text: string, column: number, closers: number): string {
  const alone = column === 0 ? 1 : 0;
  const room = WIDTH - column - alone;
  const lines = splitLines(text, { keepEnds: true });
  const pieces = lines.flatMap((line, index) => cut(line, room, index === lines.length - 1 ? closers + alone : 0));
  const literals = pieces.map(repr).join(`\n${' '.repeat(column + alone)}`);
  return pieces.length === 0 ? "''" : alone && pieces.length > 1 ? `(${literals})` : literals;
}

function cut(line: string, room: number, closers: number): string[] {
  const words = line.match(/\S+\s*|\s+/g) ?? [];
  const pieces: string[] = [];
  for (const [index, word] of words.entries()) {
    const last = pieces.at(-1);
    const fits =
      last !== undefined && textLength(repr(last + word)) <= room - (index === words.length - 1 ? closers : 0);
    pieces.push(fits ? pieces.pop() + word : word);
  }
  return pieces;
}
