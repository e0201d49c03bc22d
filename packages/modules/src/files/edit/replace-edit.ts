import { regex } from '@tsible/core/module';

export interface Replacement {
  readonly regexp: string;
  readonly replace: string;
  readonly after?: string | undefined;
  readonly before?: string | undefined;
}

/** If the patterns or the replacement mention CR or a byte order mark, those are not stripped before matching. */
const NAMES_RAW_TEXT = /[\r\ufeff]|\\(?:r|x0d|015|ufeff)/i;

/** Gives `undefined` if `after` and `before` mark no part of the text. */
export function replaceText(text: string, replacement: Replacement): { text: string; count: number } | undefined {
  const { regexp, replace, after, before } = replacement;
  const raw = NAMES_RAW_TEXT.test([regexp, replace, after, before].join());
  const mark = !raw && text.startsWith('\ufeff') ? '\ufeff' : '';
  const isDos = !raw && text.includes('\r\n') && !/(?<!\r)\n/.test(text);
  const plain = isDos ? text.slice(mark.length).replaceAll('\r\n', '\n') : text.slice(mark.length);
  const section = findSection(plain, replacement);
  if (section === undefined) return undefined;
  const [start, end] = section;
  const replaced = regex(regexp, { multiline: true }).subn(replace, plain.slice(start, end));
  const edited = plain.slice(0, start) + replaced.text + plain.slice(end);
  return { text: mark + (isDos ? edited.replaceAll('\n', '\r\n') : edited), count: replaced.count };
}

/** As Ansible's message gives it. */
export function sectionPattern({ after, before }: Replacement): string {
  return `${after ?? ''}(?P<subsection>.*${after && before ? '?' : ''})${before ?? ''}`;
}

/** With both, the section ends at the first `before` that follows `after`; with `before` alone, at the last. */
function findSection(text: string, { after = '', before = '' }: Replacement): [start: number, end: number] | undefined {
  if (after === '' && before === '') return [0, text.length];
  const flags = /^(?:\(\?[a-zA-Z]+\))*/.exec(after)?.[0] ?? '';
  const head = after === '' ? '\\A' : `(?:${after.slice(flags.length)})`;
  const pattern = `${flags}${head}(?P<subsection>.*${after && before ? '?' : ''})(?P<section_end>${before})`;
  const match = regex(pattern, { dotAll: true }).search(text);
  if (match === undefined) return undefined;
  const end = match.end - (match.group('section_end') ?? '').length;
  return [end - (match.group('subsection') ?? '').length, end];
}
