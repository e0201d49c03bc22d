import { LIMITS, ParseError, pastLimit } from '../errors/index.js';

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** The names that `web[01:10]`, `db-[a:f]` or `n[0:8:2]` stand for. */
export function expandRanges(pattern: string, room: number = LIMITS['inventory size'].most): string[] {
  const [, head, range, tail] = /^(.*?)\[([^\]]*)\](.*)$/.exec(pattern) ?? [];
  if (head === undefined || range === undefined || tail === undefined) return [pattern];
  const items = rangeItems(range, room);
  const tails = expandRanges(tail, room / Math.max(1, items.length));
  return items.flatMap((item) => tails.map((rest) => `${head}${item}${rest}`));
}

function rangeItems(range: string, room: number): string[] {
  const invalid = (reason: string): ParseError => new ParseError('host-range', `The host range [${range}] ${reason}.`);
  const [, first, last = '', step = '1'] = /^(\d*|[a-zA-Z]):(\d+|[a-zA-Z])(?::([1-9]\d*))?$/.exec(range) ?? [];
  const isLetters = /\D/.test(last);
  if (first === undefined || /\D/.test(first) !== isLetters)
    throw invalid('must be [first:last] or [first:last:step], in numbers or in letters');
  const width = /^0\d/.test(first) ? first.length : 0;
  if (width > 0 && last.length !== width) throw invalid('must have as many digits at its end as at its start');
  const [from, to] = isLetters ? [LETTERS.indexOf(first), LETTERS.indexOf(last)] : [Number(first), Number(last)];
  if (isLetters && from > to) throw invalid('ends before it starts');
  const length = Math.max(0, Math.floor((to - from) / Number(step)) + 1);
  if (length > room) throw pastLimit('inventory size', `The host range [${range}]`);
  return Array.from({ length }, (_, index) => from + index * Number(step)).map((item) =>
    isLetters ? LETTERS.charAt(item) : String(item).padStart(width, '0'),
  );
}
