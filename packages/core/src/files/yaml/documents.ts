import { Composer, type Document, Lexer, Parser, type YAMLError } from 'yaml';
import { checkLimit, LIMITS, ParseError, Position, pastLimit, type Source } from '../../errors/index.js';

type Lexing = Generator<string, unknown>;

/** Members that the typings call private. The version of `yaml` is pinned, and tests cover their use. */
interface LexerInternals {
  indentNext: number;
  lex(text: string): Lexing;
  parseQuotedScalar(): Lexing;
  parseFlowCollection(): Lexing;
}

/** PyYAML lets the later lines of a quoted scalar or a flow collection have any indentation. */
class LaxLexer extends (Lexer as unknown as new () => LexerInternals) {
  override parseQuotedScalar(): Lexing {
    return this.#atAnyIndentation(super.parseQuotedScalar());
  }

  override parseFlowCollection(): Lexing {
    return this.#atAnyIndentation(super.parseFlowCollection());
  }

  *#atAnyIndentation(lexing: Lexing): Lexing {
    const saved = this.indentNext;
    this.indentNext = 0;
    const next = yield* lexing;
    this.indentNext = saved;
    return next;
  }
}

/** The syntax trees of a YAML text, with every scalar left as text. */
export function parseDocuments(source: Source): Document.Parsed[] {
  checkLimit('YAML size', source.text.length, `'${source.path}'`);
  const parser = new Parser();
  function* tokens() {
    for (const lexeme of new LaxLexer().lex(source.text)) {
      yield* parser.next(lexeme);
      // Besides the collections, the stack holds the document and a scalar.
      if (parser.stack.length > LIMITS.nesting.most + 2)
        throw pastLimit('nesting', 'The YAML', { position: new Position(source, parser.offset) });
    }
    yield* parser.end();
  }
  const composer = new Composer({ schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false, strict: false });
  const documents = [...composer.compose(tokens())];
  const errors = [...documents.flatMap((document) => document.errors), ...composer.streamInfo().errors];
  const error = errors.find(({ message }) => !message.startsWith('Comments must be separated'));
  if (error !== undefined) throw syntaxError(source, error);
  return documents;
}

export const QUOTE_TEMPLATE_HINT = 'Put quotes around a value that starts with {{, as in "{{ name }}".';

export const NO_BREAK_SPACE_HINT =
  'This line has a no-break space, as text from a web page may. YAML needs an ordinary one.';

function syntaxError(source: Source, error: YAMLError): ParseError {
  const position = new Position(source, error.pos[0]);
  // Some of the library's messages quote the text.
  const cause = source.secret ? error.code : error.message;
  return new ParseError('yaml-syntax', `Invalid YAML: ${cause}.`, {
    position,
    hint: hintFor(error, position.locate().sourceLine ?? ''),
  });
}

function hintFor({ code }: YAMLError, line: string): string | undefined {
  if (line.startsWith('```')) return 'Remove the ``` lines: they belong to Markdown.';
  if (/^\s*\/[/*]/.test(line)) return "Remove this comment: JSON has none, and YAML's start with '#'.";
  if (line.includes('\u00a0')) return NO_BREAK_SPACE_HINT;
  if (code === 'TAB_AS_INDENT' || /^ *\t/.test(line)) return 'Indent with spaces, not tabs.';
  if (/(?::|^\s*-)\s+\{\{/.test(line)) return QUOTE_TEMPLATE_HINT;
  if (/:\s+[^'"{[\s].*:(?:\s|$)/.test(line)) return "Put quotes around a value that contains ': '.";
  if (/:\s+(['"]).*\1\s*[^\s#,\]}]/.test(line)) return 'A value that starts with a quote must end with that quote.';
  return undefined;
}
