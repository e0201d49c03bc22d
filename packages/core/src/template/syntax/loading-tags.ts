// The tags that name another template.
import { readExpression } from './expressions.js';
import type { Parser } from './parser.js';
import type { Statement } from './tree.js';

export function readExtends(parser: Parser): Statement {
  return { kind: 'extends', offset: parser.offset, template: readExpression(parser) };
}

export function readInclude(parser: Parser): Statement {
  const { offset } = parser;
  const template = readExpression(parser);
  const ignoreMissing = parser.accept('ignore');
  if (ignoreMissing) parser.require('missing');
  return { kind: 'include', template, ignoreMissing, withContext: readContext(parser) ?? true, offset };
}

export function readImport(parser: Parser): Statement {
  const { offset } = parser;
  const template = readExpression(parser);
  parser.require('as');
  return { kind: 'import', template, alias: parser.requireName(), withContext: readContext(parser) ?? false, offset };
}

export function readFrom(parser: Parser): Statement {
  const { offset } = parser;
  const template = readExpression(parser);
  const names: [string, string][] = [];
  parser.require('import');
  do {
    const name = parser.requireName();
    names.push([name, parser.accept('as') ? parser.requireName() : name]);
  } while (parser.accept(',') && !parser.at('with', 'without'));
  return { kind: 'from', template, names, withContext: readContext(parser) ?? false, offset };
}

function readContext(parser: Parser): boolean | undefined {
  const word = parser.acceptOneOf(['with', 'without']);
  if (word === undefined) return undefined;
  parser.require('context');
  return word === 'with';
}
