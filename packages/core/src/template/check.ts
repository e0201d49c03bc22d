import { Position, placed, type Source } from '../errors/index.js';
import { type Expression, Template } from '../values/index.js';
import { isTemplate } from './eval/bare-expressions.js';
import { DEFAULT_DIALECT, TemplateSyntaxError } from './syntax/dialect.js';
import { parseExpression, parseTemplate, withUnixNewlines } from './syntax/parse.js';

/** Parses a template or a condition without running it, and throws its syntax error if it has one. */
export function checkSyntax(code: Template | Expression): void {
  try {
    if (code instanceof Template || isTemplate(code.text)) parseTemplate(code.text);
    else if (code.text.trim() !== '') parseExpression(code.text);
  } catch (error) {
    throw placed(error, code.position);
  }
}

/** As `checkSyntax`, for a template file. */
export function checkFileSyntax(source: Source): void {
  try {
    parseTemplate(source.text, DEFAULT_DIALECT);
  } catch (error) {
    const offset = error instanceof TemplateSyntaxError ? error.offset : 0;
    throw placed(error, new Position({ ...source, text: withUnixNewlines(source.text) }, offset));
  }
}
