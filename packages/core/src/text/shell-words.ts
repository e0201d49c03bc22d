import { ValueError } from '../errors/index.js';
import { Scanner } from './scanner.js';

/** Python's `shlex.split`: quotes and backslashes as in a POSIX shell, and no expansion. */
export function splitShellWords(text: string, { comments = false } = {}): string[] {
  const scanner = new Scanner(text);
  const [gap, bare] = comments ? [/(?:[ \t\r\n]|#.*)*/y, /[^ \t\r\n'"\\#]+/y] : [/[ \t\r\n]*/y, /[^ \t\r\n'"\\]+/y];
  const words: string[] = [];
  for (scanner.match(gap); !scanner.atEnd; scanner.match(gap)) {
    let word = '';
    for (let part = readPart(scanner, bare); part !== undefined; part = readPart(scanner, bare)) word += part;
    if (scanner.match(/['"]/y)) throw new ValueError('unclosed-quote', 'No closing quotation.');
    if (scanner.accept('\\')) throw new ValueError('unclosed-quote', 'No character follows the last backslash.');
    words.push(word);
  }
  return words;
}

function readPart(scanner: Scanner, bare: RegExp): string | undefined {
  const doubleQuoted = scanner.match(/"[^"\\]*(?:\\[\s\S][^"\\]*)*"/y);
  if (doubleQuoted !== undefined) return doubleQuoted.slice(1, -1).replace(/\\(["\\])/g, '$1');
  return scanner.match(bare) ?? scanner.match(/'[^']*'/y)?.slice(1, -1) ?? scanner.match(/\\[\s\S]/y)?.slice(1);
}

/** Python's `shlex.quote`: the text as one word of a POSIX shell. */
export function quoteShellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;
}
