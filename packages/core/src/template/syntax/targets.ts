import { readExpression } from './expressions.js';
import type { Parser } from './parser.js';
import type { Parameter, Target } from './tree.js';

export function readTarget(parser: Parser): Target {
  const first = readSingleTarget(parser);
  if (!parser.at(',')) return first;
  const items = [first];
  while (parser.accept(',') && !parser.at('in', '=', ')')) items.push(readSingleTarget(parser));
  return { kind: 'tuple', items };
}

function readSingleTarget(parser: Parser): Target {
  if (parser.accept('(')) {
    const target = readTarget(parser);
    parser.require(')');
    return target;
  }
  if (parser.at('true', 'false', 'none', 'True', 'False', 'None')) throw parser.expected('a name to assign to');
  const name = parser.requireName();
  return parser.accept('.') ? { kind: 'member', namespace: name, name: parser.requireName() } : { kind: 'name', name };
}

export function readParameters(parser: Parser): Parameter[] {
  parser.require('(');
  return parser.readSeparated(')', () => ({
    name: parser.requireName(),
    fallback: parser.accept('=') ? readExpression(parser) : undefined,
  }));
}
