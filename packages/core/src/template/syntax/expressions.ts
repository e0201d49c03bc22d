// One function for each level of precedence, loosest first.
import { parseLiteral, type Value } from '../../values/index.js';
import type { Parser } from './parser.js';
import type { ArgumentNodes, ArithmeticOperator, ComparisonOperator, Expr } from './tree.js';

const CONSTANTS = new Map<string, Value>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
const ARITHMETIC: readonly (readonly ArithmeticOperator[])[] = [['+', '-'], ['~'], ['*', '/', '//', '%'], ['**']];
const NO_ARGUMENTS: ArgumentNodes = { positional: [], keywords: [] };

/** An expression, or several with commas between them. */
export function readTuple(parser: Parser, read: (parser: Parser) => Expr = readExpression): Expr {
  const first = read(parser);
  if (!parser.at(',')) return first;
  const items = [first];
  while (parser.accept(',') && !parser.at(')') && !parser.peekToken().type.endsWith('end')) items.push(read(parser));
  return { kind: 'tuple', items, offset: first.offset };
}

export function readExpression(parser: Parser): Expr {
  let node = readOr(parser);
  while (parser.accept('if')) {
    const condition = readOr(parser);
    const whenFalse = parser.accept('else') ? readExpression(parser) : undefined;
    node = { kind: 'conditional', condition, whenTrue: node, whenFalse, offset: node.offset };
  }
  return node;
}

export function readOr(parser: Parser): Expr {
  let left = readAnd(parser);
  while (parser.accept('or')) left = { kind: 'or', left, right: readAnd(parser), offset: left.offset };
  return left;
}

function readAnd(parser: Parser): Expr {
  let left = readNot(parser);
  while (parser.accept('and')) left = { kind: 'and', left, right: readNot(parser), offset: left.offset };
  return left;
}

function readNot(parser: Parser): Expr {
  const { offset } = parser;
  return parser.accept('not') ? { kind: 'not', operand: readNot(parser), offset } : readComparison(parser);
}

function readComparison(parser: Parser): Expr {
  const first = readArithmetic(parser, 0);
  const rest: [ComparisonOperator, Expr][] = [];
  for (;;) {
    const operator = parser.acceptOneOf(['==', '!=', '<', '<=', '>', '>=', 'in', 'not']);
    if (operator === undefined) break;
    if (operator === 'not') parser.require('in');
    rest.push([operator === 'not' ? 'not in' : operator, readArithmetic(parser, 0)]);
  }
  return rest.length === 0 ? first : { kind: 'comparison', first, rest, offset: first.offset };
}

function readArithmetic(parser: Parser, level: number): Expr {
  const operators = ARITHMETIC[level];
  if (operators === undefined) return readFiltered(parser);
  let left = readArithmetic(parser, level + 1);
  for (;;) {
    const { offset } = parser;
    const operator = parser.acceptOneOf(operators);
    if (operator === undefined) return left;
    left = { kind: 'arithmetic', operator, left, right: readArithmetic(parser, level + 1), offset };
  }
}

function readFiltered(parser: Parser): Expr {
  let node = readSigned(parser);
  for (;;) {
    if (parser.accept('|')) node = readFilter(parser, node);
    else if (parser.accept('is')) node = readTest(parser, node);
    else if (parser.at('(')) node = { kind: 'call', callee: node, args: readArguments(parser), offset: node.offset };
    else return node;
  }
}

export function readFilter(parser: Parser, input: Expr): Expr {
  const { offset } = parser;
  const name = readDottedName(parser);
  return { kind: 'filter', input, name, args: parser.at('(') ? readArguments(parser) : NO_ARGUMENTS, offset };
}

function readTest(parser: Parser, input: Expr): Expr {
  const negated = parser.accept('not');
  const { offset } = parser;
  const test: Expr = { kind: 'test', input, name: readDottedName(parser), args: readTestArguments(parser), offset };
  return negated ? { kind: 'not', operand: test, offset } : test;
}

/** A test may take one argument without parentheses, as in `is divisibleby 3`. */
function readTestArguments(parser: Parser): ArgumentNodes {
  if (parser.at('(')) return readArguments(parser);
  const startsValue = ['symbol', 'string', 'number'].includes(parser.peekToken().type) || parser.at('[', '{');
  if (!startsValue || parser.at('else', 'or', 'and', 'if')) return NO_ARGUMENTS;
  return { positional: [readPostfix(parser)], keywords: [] };
}

function readDottedName(parser: Parser): string {
  let name = parser.requireName();
  while (parser.accept('.')) name += `.${parser.requireName()}`;
  return name;
}

function readSigned(parser: Parser): Expr {
  const { offset } = parser;
  const sign = parser.acceptOneOf(['-', '+']);
  if (sign === undefined) return readPostfix(parser);
  return { kind: sign === '-' ? 'negative' : 'positive', operand: readSigned(parser), offset };
}

function readPostfix(parser: Parser): Expr {
  let node = readPrimary(parser);
  for (;;) {
    if (parser.accept('.')) node = readMember(parser, node);
    else if (parser.accept('[')) node = readSubscript(parser, node);
    else if (parser.at('(')) node = { kind: 'call', callee: node, args: readArguments(parser), offset: node.offset };
    else return node;
  }
}

function readMember(parser: Parser, object: Expr): Expr {
  const { type, offset } = parser.peekToken();
  if (type === 'number') return { kind: 'item', object, key: readPrimary(parser), offset };
  return { kind: 'attribute', object, name: parser.requireName(), offset };
}

function readSubscript(parser: Parser, object: Expr): Expr {
  const { offset } = parser;
  const bounds: (Expr | undefined)[] = [];
  do bounds.push(parser.at(':', ']') ? undefined : readTuple(parser));
  while (bounds.length < 3 && parser.accept(':'));
  const [key] = bounds;
  if (key === undefined && bounds.length === 1) throw parser.expected('an expression');
  parser.require(']');
  return key && bounds.length === 1 ? { kind: 'item', object, key, offset } : { kind: 'slice', object, bounds, offset };
}

function readArguments(parser: Parser): ArgumentNodes {
  const positional: Expr[] = [];
  const keywords: [string, Expr][] = [];
  let spread: Expr | undefined;
  let spreadKeywords: Expr | undefined;
  parser.require('(');
  parser.readSeparated(')', () => {
    if (spreadKeywords !== undefined) throw parser.expected("')' after a ** argument");
    if (parser.accept('**')) spreadKeywords = readExpression(parser);
    else if (spread === undefined && parser.accept('*')) spread = readExpression(parser);
    else {
      const value = readExpression(parser);
      if (value.kind === 'name' && parser.accept('=')) keywords.push([value.name, readExpression(parser)]);
      else if (keywords.length === 0 && spread === undefined) positional.push(value);
      else throw parser.expected("'=', since an argument without a name cannot follow one with a name");
    }
  });
  return { positional, keywords, spread, spreadKeywords };
}

function readPrimary(parser: Parser): Expr {
  const { type, value, offset } = parser.peekToken();
  if (parser.skip('number')) return { kind: 'literal', value: parseLiteral(value) ?? null, offset };
  if (type === 'string') return { kind: 'literal', value: readStrings(parser), offset };
  if (parser.skip('symbol')) {
    const constant = CONSTANTS.get(value);
    return constant === undefined
      ? { kind: 'name', name: value, offset }
      : { kind: 'literal', value: constant, offset };
  }
  if (parser.accept('['))
    return { kind: 'list', items: parser.readSeparated(']', () => readExpression(parser)), offset };
  if (parser.accept('{')) return { kind: 'dict', entries: parser.readSeparated('}', () => readEntry(parser)), offset };
  if (!parser.accept('(')) throw parser.expected('an expression');
  const inner: Expr = parser.at(')') ? { kind: 'tuple', items: [], offset } : readTuple(parser);
  parser.require(')');
  return inner;
}

function readStrings(parser: Parser): string {
  let text = '';
  while (parser.peekToken().type === 'string') text += parser.nextToken().value;
  return text;
}

function readEntry(parser: Parser): [Expr, Expr] {
  const key = readExpression(parser);
  parser.require(':');
  return [key, readExpression(parser)];
}
