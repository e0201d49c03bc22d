import { isTruthy } from '../../values/index.js';

import { TemplateSyntaxError } from '../syntax/dialect.js';
import type { Body, Node, Statement } from '../syntax/tree.js';
import { assign } from './assign.js';

import type { Unit } from './compiler.js';
import type { Execute } from './frame.js';
import { compileExtends, compileImport, compileInclude } from './includes.js';
import { compileBlock } from './inheritance.js';
import { compileFor } from './loops.js';

export function compileBody(body: Body, unit: Unit): Execute {
  const statements = body.map((statement) => compileStatement(statement, unit));
  return (frame, output) => {
    for (const statement of statements) {
      const jump = statement(frame, output);
      if (jump !== undefined) return jump;
    }
    return undefined;
  };
}

function compileStatement(node: Statement, unit: Unit): Execute {
  switch (node.kind) {
    case 'text':
      return (_, output) => void output.write(node.text);
    case 'output':
      return compileOutput(node, unit);
    case 'if':
      return compileIf(node, unit);
    case 'for':
      return compileFor(node, unit);
    case 'break':
    case 'continue':
      requireExtension('loopcontrols', node, unit);
      if (!unit.traits.inLoop) throw new TemplateSyntaxError(`'${node.kind}' is outside a loop`, node.offset);
      return () => node.kind;
    case 'set':
      return compileSet(node, unit);
    case 'do':
      requireExtension('do', node, unit);
      return compileSet(node, unit);
    case 'with':
      return compileWith(node, unit);
    case 'autoescape':
      return compileAutoescape(node, unit);
    case 'block':
      return compileBlock(node, unit);
    case 'extends':
      return compileExtends(node, unit);
    case 'include':
      return compileInclude(node, unit);
    case 'import':
    case 'from':
      return compileImport(node, unit);
  }
}

function requireExtension(name: string, { kind, offset }: Statement, unit: Unit): void {
  if (unit.language.extensions.includes(name)) return;
  const hint = `Add jinja2.ext.${name} to the setting jinja2_extensions.`;
  throw new TemplateSyntaxError(`the tag '${kind}' is not switched on`, offset, hint);
}

function compileOutput({ value }: Node<'output'>, unit: Unit): Execute {
  const compute = unit.expression(value);
  return (frame, output) => void output.print(compute(frame));
}

/** Ansible accepts the tag and escapes nothing (templating/statements-rare). */
function compileAutoescape(node: Node<'autoescape'>, unit: Unit): Execute {
  const [enabled, body] = [unit.expression(node.enabled), unit.body(node.body)];
  return (frame, output) => {
    if (isTruthy(enabled(frame)))
      frame.evaluation.warn("'autoescape' has no effect, as in Ansible. Use the filter 'escape'.");
    return body(frame, output);
  };
}

function compileIf(node: Node<'if'>, unit: Unit): Execute {
  const [condition, body, otherwise] = [
    unit.expression(node.condition),
    unit.body(node.body),
    unit.body(node.otherwise),
  ];
  return (frame, output) => (isTruthy(condition(frame)) ? body(frame, output) : otherwise(frame, output));
}

function compileSet(node: Node<'set' | 'do'>, unit: Unit): Execute {
  const compute = unit.expression(node.value);
  return (frame) => {
    const value = compute(frame);
    frame.evaluation.offset = node.offset;
    if (node.kind === 'set') assign(node.target, value, frame);
    return undefined;
  };
}

function compileWith(node: Node<'with'>, unit: Unit): Execute {
  const bindings = node.bindings.map(([target, value]) => ({ target, compute: unit.expression(value) }));
  const body = unit.body(node.body);
  return (frame, output) => {
    const inner = frame.child();
    for (const { target, compute } of bindings) assign(target, compute(frame), inner);
    return body(inner, output);
  };
}
