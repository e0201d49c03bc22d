import { didYouMean } from '../../errors/index.js';
import { TemplateSyntaxError } from './dialect.js';
import { readExpression, readFilter, readOr, readTuple } from './expressions.js';
import { readExtends, readFrom, readImport, readInclude } from './loading-tags.js';
import type { Parser } from './parser.js';
import { readParameters, readTarget } from './targets.js';
import type { Body, Expr, Statement, Target } from './tree.js';

/** The tag being read. */
interface Tag {
  readonly name: string;
  readonly offset: number;
}

/** A reader starts after its tag's name, and stops before the `%}` of its last tag. */
const TAGS = new Map<string, (parser: Parser, tag: Tag) => Statement>(
  Object.entries({
    if: readIf,
    for: readFor,
    set: readSet,
    with: readWith,
    filter: readFilterBlock,
    macro: readMacro,
    call: readCallBlock,
    block: readBlock,
    autoescape: readAutoescape,
    extends: readExtends,
    include: readInclude,
    import: readImport,
    from: readFrom,
    print: (parser: Parser, { offset }: Tag): Statement => ({ kind: 'output', value: readExpression(parser), offset }),
    do: (parser: Parser, { offset }: Tag): Statement => ({ kind: 'do', value: readTuple(parser), offset }),
    break: (_: Parser, { offset }: Tag): Statement => ({ kind: 'break', offset }),
    continue: (_: Parser, { offset }: Tag): Statement => ({ kind: 'continue', offset }),
  }),
);

/** Reads up to the end of the text, or to just before the name of a tag in `ends`. */
export function readStatements(parser: Parser, open?: Tag, ends: readonly string[] = []): Body {
  const body: Statement[] = [];
  for (;;) {
    const { type, value, offset } = parser.nextToken();
    if (type === 'end' && open) throw new TemplateSyntaxError(`'${open.name}' has no '${ends.at(-1)}'`, open.offset);
    if (type === 'end' || (type === 'block-start' && parser.at(...ends))) return body;
    if (type === 'data') body.push({ kind: 'text', text: value, offset });
    else body.push(type === 'block-start' ? readTag(parser, open, ends) : readOutput(parser));
  }
}

function readOutput(parser: Parser): Statement {
  const { offset } = parser;
  const value = readTuple(parser);
  parser.requireEnd('variable-end');
  return { kind: 'output', value, offset };
}

function readTag(parser: Parser, open: Tag | undefined, ends: readonly string[]): Statement {
  const tag = { offset: parser.offset, name: parser.requireName() };
  const read = TAGS.get(tag.name);
  if (read === undefined) {
    const awaited = open ? `; the open '${open.name}' awaits '${ends.join("' or '")}'` : '';
    const hint = didYouMean(tag.name, [...ends, ...TAGS.keys()]);
    throw new TemplateSyntaxError(`unknown tag '${tag.name}'${awaited}`, tag.offset, hint);
  }
  const statement = read(parser, tag);
  parser.requireEnd('block-end');
  return statement;
}

/** The statements between the end of this tag and the next of `ends`. */
function readSection(parser: Parser, tag: Tag, ends: readonly string[]): Body {
  parser.accept(':');
  parser.requireEnd('block-end');
  return readStatements(parser, tag, ends);
}

function readBody(parser: Parser, tag: Tag): Body {
  const body = readSection(parser, tag, [`end${tag.name}`]);
  parser.nextToken();
  return body;
}

function readIf(parser: Parser, tag: Tag): Statement {
  const { offset } = parser;
  const condition = readTuple(parser, readOr);
  const body = readSection(parser, tag, ['elif', 'else', 'endif']);
  const next = parser.requireName();
  const otherwise = next === 'elif' ? [readIf(parser, tag)] : next === 'else' ? readBody(parser, tag) : [];
  return { kind: 'if', condition, body, otherwise, offset };
}

function readFor(parser: Parser, tag: Tag): Statement {
  const target = readTarget(parser);
  parser.require('in');
  const items = readTuple(parser, readOr);
  const filter = parser.accept('if') ? readExpression(parser) : undefined;
  const recursive = parser.accept('recursive');
  const body = readSection(parser, tag, ['else', 'endfor']);
  const otherwise = parser.requireName() === 'else' ? readBody(parser, tag) : [];
  return { kind: 'for', target, items, filter, recursive, body, otherwise, offset: tag.offset };
}

function readSet(parser: Parser, tag: Tag): Statement {
  const target = readTarget(parser);
  const value = parser.accept('=') ? readTuple(parser) : readCapture(parser, tag, parser.accept('|'));
  return { kind: 'set', target, value, offset: tag.offset };
}

function readFilterBlock(parser: Parser, tag: Tag): Statement {
  return { kind: 'output', value: readCapture(parser, tag, true), offset: tag.offset };
}

/** A body as a value, passed through the filters that its tag names. They come first in the text. */
function readCapture(parser: Parser, tag: Tag, filtered: boolean): Expr {
  const capture: { kind: 'capture'; body: Body; offset: number } = { kind: 'capture', body: [], offset: tag.offset };
  let value: Expr = capture;
  for (let more = filtered; more; more = parser.accept('|')) value = readFilter(parser, value);
  capture.body = readBody(parser, tag);
  return value;
}

function readWith(parser: Parser, tag: Tag): Statement {
  const bindings: [Target, Expr][] = [];
  while (parser.peekToken().type !== 'block-end') {
    if (bindings.length > 0) parser.require(',');
    const target = readTarget(parser);
    parser.require('=');
    bindings.push([target, readExpression(parser)]);
  }
  return { kind: 'with', bindings, body: readBody(parser, tag), offset: tag.offset };
}

function readMacro(parser: Parser, tag: Tag): Statement {
  const { offset } = tag;
  const name = parser.requireName();
  const value: Expr = { kind: 'macro', name, parameters: readParameters(parser), body: readBody(parser, tag), offset };
  return { kind: 'set', target: { kind: 'name', name }, value, offset };
}

function readCallBlock(parser: Parser, tag: Tag): Statement {
  const { offset } = tag;
  const parameters = parser.at('(') ? readParameters(parser) : [];
  const call = readExpression(parser);
  if (call.kind !== 'call') throw new TemplateSyntaxError("'call' needs a call of a macro", offset);
  const caller: Expr = { kind: 'macro', name: 'caller', parameters, body: readBody(parser, tag), offset };
  const args = { ...call.args, keywords: [...call.args.keywords, ['caller', caller] as const] };
  return { kind: 'output', value: { ...call, args }, offset };
}

function readBlock(parser: Parser, tag: Tag): Statement {
  const name = parser.requireName();
  const [scoped, required] = [parser.accept('scoped'), parser.accept('required')];
  const body = readBody(parser, tag);
  parser.accept(name);
  return { kind: 'block', name, scoped, required, body, offset: tag.offset };
}

function readAutoescape(parser: Parser, tag: Tag): Statement {
  return { kind: 'autoescape', enabled: readExpression(parser), body: readBody(parser, tag), offset: tag.offset };
}
