import { ValueError } from '../../errors/index.js';
import { Scanner } from '../../text/index.js';
import { readFoundFile } from '../controller-files.js';
import { arg, defineLookup } from '../define.js';
import { listItems } from '../python/sequences.js';
import { withInlineOptions } from './options.js';

const OPTIONS = {
  col: arg.numeral(1),
  keycol: arg.numeral(0),
  default: arg.any(null),
  delimiter: arg.str('TAB'),
  file: arg.str('ansible.csv'),
  encoding: arg.str('utf-8'),
};

export const csvfile = defineLookup({
  name: 'ansible.builtin.csvfile',
  term: arg.text(),
  options: OPTIONS,
  run: (terms, ofCall, context) =>
    terms.flatMap((term) => {
      const { subject, options } = withInlineOptions(term, OPTIONS, ofCall);
      const { file, col, keycol } = options;
      const delimiter = options.delimiter === 'TAB' ? '\t' : options.delimiter;
      if (subject === '' || delimiter.length !== 1)
        throw new ValueError('bad-argument', 'it needs a key, and a delimiter of one character');
      const rows = readRows(readFoundFile(file, context, options.encoding).replace(/^\ufeff/, ''), delimiter);
      const row = rows.find((fields) => fields.at(keycol) === subject);
      const value = row === undefined ? options.default : row.at(col);
      if (value === undefined)
        throw new ValueError('no-column', `the row of '${subject}' in '${file}' has no column ${col}`);
      return value === null ? [] : (listItems(value) ?? [value]);
    }),
});

/** Quotes may hold delimiters and newlines, and a doubled quote within them is a quote. An unclosed one ends with the file. */
function readRows(text: string, delimiter: string): string[][] {
  const scanner = new Scanner(text);
  const bare = new RegExp(`[^\\r\\n\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}]*`, 'y');
  const rows: string[][] = [];
  while (!scanner.atEnd) {
    const row: string[] = [];
    do {
      const quoted = scanner
        .match(/"[^"]*(?:""[^"]*)*/y)
        ?.slice(1)
        .replaceAll('""', '"');
      if (quoted !== undefined) scanner.accept('"');
      row.push((quoted ?? '') + scanner.match(bare));
    } while (scanner.accept(delimiter));
    rows.push(row);
    scanner.match(/[\r\n]+/y);
  }
  return rows;
}
