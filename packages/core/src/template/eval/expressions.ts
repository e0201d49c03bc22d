import { Dict, isTruthy, Tuple, Undefined, type Value } from '../../values/index.js';
import { getAttribute, getItem } from '../python/access.js';
import { NOTHING, withoutMarkup } from '../python/objects.js';
import { applySign, COMPARISONS, calculate } from '../python/operators.js';
import { slice } from '../python/sequences.js';
import { arg, convert } from '../signature.js';
import type { Expr, Node } from '../syntax/tree.js';
import { compileCall, compileFilter } from './calls.js';
import type { Unit } from './compiler.js';
import { holdsTemplate, renderEmbedded } from './embedded-templates.js';
import type { Compute, Frame } from './frame.js';
import { withVaults } from './kept-vaults.js';
import { markAsWritten } from './lazy.js';
import { omitAsText } from './legacy.js';
import { compileCapture, compileMacro } from './macros.js';
import { referredVault } from './vault-references.js';

const SLICE_BOUND = arg.optional(arg.int());

export function compileExpression(node: Expr, unit: Unit): Compute {
  switch (node.kind) {
    case 'literal':
      return compileLiteral(node.value, node.offset, unit);
    case 'name':
      return (frame) => frame.get(node.name, node.offset);
    case 'list':
    case 'tuple':
      return compileSequence(node, unit);
    case 'dict':
      return compileDict(node, unit);
    case 'attribute':
      return unary(node, searched(unit.expression(node.object), /^(?:startswith|find)$/.test(node.name)), (object) =>
        getAttribute(object, node.name),
      );
    case 'item':
      return binary(node, unit.expression(node.object), unit.expression(node.key), getItem);
    case 'slice':
      return compileSlice(node, unit);
    case 'call':
      return compileCall(node, unit);
    case 'filter':
    case 'test':
      return unary(node, compileFilter(node, unit), withoutMarkup);
    case 'not':
      return unary(node, unit.expression(node.operand), (value) => !isTruthy(value));
    case 'negative':
    case 'positive':
      return unary(node, unit.expression(node.operand), (value) =>
        applySign(node.kind === 'negative' ? '-' : '+', value),
      );
    case 'and':
    case 'or':
      return compileLogical(node, unit);
    case 'arithmetic':
      return binary(node, unit.expression(node.left), unit.expression(node.right), (a, b) =>
        calculate(node.operator, a, b),
      );
    case 'comparison':
      return compileComparison(node, unit);
    case 'conditional':
      return compileConditional(node, unit);
    case 'capture':
      return compileCapture(node, unit);
    case 'macro':
      return compileMacro(node, unit);
  }
}

function unary({ offset }: Expr, operand: Compute, operate: (value: Value) => Value): Compute {
  return (frame) => {
    const value = operand(frame);
    frame.evaluation.offset = offset;
    return frame.evaluation.place(operate(value));
  };
}

function binary({ offset }: Expr, left: Compute, right: Compute, operate: (a: Value, b: Value) => Value): Compute {
  return (frame) => {
    const a = left(frame);
    const b = right(frame);
    frame.evaluation.offset = offset;
    return frame.evaluation.place(operate(a, b));
  };
}

function searched(text: Compute, isSearched: boolean): Compute {
  return isSearched ? (frame) => omitAsText(text(frame), frame.evaluation) : text;
}

function compileLiteral(value: Value, offset: number, unit: Unit): Compute {
  if (typeof value !== 'string' || !unit.traits.rendersStrings || !holdsTemplate(value)) return () => value;
  return ({ evaluation }) => {
    evaluation.offset = offset;
    return renderEmbedded(value, evaluation);
  };
}

function compileSequence({ kind, items }: Node<'list' | 'tuple'>, unit: Unit): Compute {
  const members = items.map((item) => unit.expression(item));
  const list = (frame: Frame): Value[] => members.map((member) => member(frame));
  if (kind === 'tuple') return (frame) => new Tuple(list(frame));
  return (frame) => written(list(frame), frame, unit, (index) => items[Number(index)]);
}

function compileDict({ entries }: Node<'dict'>, unit: Unit): Compute {
  const pairs = entries.map(([key, value]) => [unit.expression(key), unit.expression(value)] as const);
  return (frame) => {
    const computed = pairs.map(([key, value]) => [key(frame), value(frame)] as const);
    return written(
      new Dict(computed),
      frame,
      unit,
      (key) => entries[computed.findLastIndex(([one]) => one === key)]?.[1],
    );
  };
}

/** Notes what only `to_yaml` needs to know: that a container is a literal, and which members are `!vault` values. */
function written(container: Value[] | Dict, frame: Frame, unit: Unit, nodeAt: (key: Value) => Expr | undefined): Value {
  const { copiesVariables, decrypted } = frame.evaluation.render;
  if (copiesVariables) markAsWritten(container);
  if (decrypted.length === 0) return container;
  return withVaults(container, (key, member) => {
    const node = nodeAt(key);
    return node && referredVault(node, member, frame, unit);
  });
}

function compileSlice(node: Node<'slice'>, unit: Unit): Compute {
  const object = unit.expression(node.object);
  const bounds = node.bounds.map((bound): Compute => (bound === undefined ? () => null : unit.expression(bound)));
  return (frame) => {
    const value = object(frame);
    if (value instanceof Undefined) return value;
    const [start, stop, step] = bounds.map((bound) => convert(SLICE_BOUND, bound(frame), 'The bound of a slice'));
    frame.evaluation.offset = node.offset;
    return slice(value, start, stop, step);
  };
}

function compileLogical(node: Node<'and' | 'or'>, unit: Unit): Compute {
  const [left, right] = [unit.expression(node.left), unit.expression(node.right)];
  const decisive = node.kind === 'or';
  return (frame) => {
    const value = left(frame);
    return isTruthy(value) === decisive ? value : right(frame);
  };
}

function compileComparison({ first, rest, offset }: Node<'comparison'>, unit: Unit): Compute {
  const start = unit.expression(first);
  const links = rest.map(([operator, operand]) => ({
    holds: COMPARISONS[operator],
    operand: searched(unit.expression(operand), operator.endsWith('in')),
  }));
  return (frame) => {
    let left = start(frame);
    for (const { holds, operand } of links) {
      const right = operand(frame);
      frame.evaluation.offset = offset;
      if (!holds(left, right)) return false;
      left = right;
    }
    return true;
  };
}

function compileConditional(node: Node<'conditional'>, unit: Unit): Compute {
  const [condition, whenTrue] = [unit.expression(node.condition), unit.expression(node.whenTrue)];
  const whenFalse: Compute = node.whenFalse === undefined ? () => NOTHING : unit.expression(node.whenFalse);
  return (frame) => (isTruthy(condition(frame)) ? whenTrue(frame) : whenFalse(frame));
}
