// Expressions without braces, as in `when`, and the forms in which people have written them with braces anyway.
import { type Position, TemplateError } from '../../errors/index.js';
import { Dict, type Expression, Template, trust, type Value } from '../../values/index.js';
import { listItems } from '../python/sequences.js';
import { TemplateSyntaxError } from '../syntax/dialect.js';
import { parseExpression } from '../syntax/parse.js';
import { finish } from './finish.js';
import type { Render } from './render.js';

/** Constants, which are safe to evaluate even if they come from untrusted text. */
const INERT = /^\s*(?:true|false|-?\d+(?:\.\d+)?)?\s*$/i;

export function evaluateExpression(render: Render, { text, position }: Expression): Value {
  if (!isTemplate(text)) return evaluateText(render, text, position);
  const interpolated: Value[] = [];
  const result = render.runTemplate(new Template(text.trim(), position), render.context.scope, {
    value(value) {
      interpolated.push(value);
      return value;
    },
  });
  if (typeof result !== 'string') return result;
  const trusted = (piece: string): boolean => INERT.test(piece) || render.environment.isProjectText(piece);
  if (!textsIn(finish(interpolated)).every(trusted)) throw untrusted(position);
  if (result !== interpolated[0]) {
    render.environment.warn(
      'An expression is put together from a template, which Ansible 2.19 and later refuse.',
      position,
    );
  }
  return result.trim() === '' ? result : evaluateText(render, result, position);
}

/** True if the braces make the text a template, and are not inside one of the expression's strings or dicts. */
export function isTemplate(text: string): boolean {
  if (!(trust(text) instanceof Template)) return false;
  try {
    parseExpression(text);
    return false;
  } catch (error) {
    if (error instanceof TemplateSyntaxError) return true;
    throw error;
  }
}

function evaluateText(render: Render, text: string, position: Position | undefined): Value {
  const evaluation = render.evaluation(render.context.scope, () => position);
  return evaluation.guard(() => render.compiler.expression(text)(evaluation));
}

function textsIn(value: Value): string[] {
  if (typeof value === 'string') return [value];
  return (value instanceof Dict ? [...value].flat() : (listItems(value) ?? [])).flatMap(textsIn);
}

function untrusted(position: Position | undefined): TemplateError {
  return new TemplateError('untrusted-expression', 'Text that is not from the project would be run as an expression.', {
    position,
    hint: 'Name variables directly in the expression, without {{ }} around them.',
  });
}
