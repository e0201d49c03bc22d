// An expression is a literal, as text, or `{ signature, parts }`. Each part is text, an operand or `{ arguments }`.
import fc from 'fast-check';
import { oneOf, weighted } from '../arbitraries.js';
import { LITERAL_TYPES, oddValue, VALUES } from './values.js';

const OPERAND = /(<[^<>\s]+>)/;
const CALL = /(?<=\w)\(((?:[^()]|<[^<>\s]+>)*)\)/;
const ODD_PERCENT = 6;

/** Expressions of up to `depth` nested calls, each made from one of the signatures. */
export function expressionsOver(signatures, depth) {
  const inner = depth > 1 ? expressionsOver(signatures, depth - 1) : [];
  const operands = new Map();
  function operand(type) {
    const literal = oneOf(VALUES[type] ?? type.split('|').map((word) => `'${word}'`));
    const fits = ({ result }) => result === type || (type === 'any' && result !== 'unordered');
    const calls =
      LITERAL_TYPES.includes(type) || !(type in VALUES) ? [] : inner.filter(fits).map(({ arbitrary }) => arbitrary);
    const regular = calls.length === 0 ? literal : weighted([3, literal], [1, fc.oneof(...calls)]);
    const odd = oddValue(type in VALUES ? type : 'count').map((value) => ({ operand: value, isOdd: true }));
    const asOperand = (value) => ({ operand: value });
    return {
      literal: literal.map(asOperand),
      usual: weighted([100 - ODD_PERCENT, regular.map(asOperand)], [ODD_PERCENT, odd]),
    };
  }
  function part(text, which = 'usual') {
    if (!OPERAND.test(text)) return fc.constant(text);
    if (!operands.has(text)) operands.set(text, operand(text.slice(1, -1)));
    return operands.get(text)[which];
  }
  return signatures.map((signature) => {
    const [source, result] = signature.split(' -> ');
    const parts = source
      .split(CALL)
      .flatMap((piece, index) =>
        index % 2 === 1 ? argumentList(piece, part) : piece.split(OPERAND).map((text) => part(text)),
      );
    return { result, arbitrary: fc.tuple(...parts).map((chosen) => ({ signature, parts: chosen })) };
  });
}

function argumentList(text, part) {
  const written = text === '' ? [] : text.split(/, (?![^[]*\](?!\S*>))/);
  const namedFrom = written.includes('*') ? written.indexOf('*') : written.length;
  const declared = written
    .filter((argument) => argument !== '*')
    .map((argument) => {
      const [, name, source, mark] = /^(?:(\w+)=)?(.*?)([?!]?)$/.exec(argument);
      const given = part(source, mark === '!' ? 'literal' : 'usual').map((value) => ({
        name,
        value,
        isOptional: mark === '?',
        isFixed: mark === '!',
      }));
      return mark === '?' ? weighted([2, given], [3, undefined]) : given;
    });
  return fc.tuple(fc.nat(namedFrom), ...declared).map(([byPosition, ...chosen]) => {
    const gap = chosen.includes(undefined) ? chosen.indexOf(undefined) : chosen.length;
    const positional = (argument, index) =>
      index < Math.min(byPosition, gap) ? { ...argument, name: undefined } : argument;
    return {
      arguments: chosen.map(positional).filter((argument, index) => argument && (index < gap || argument.name)),
    };
  });
}

export function sourceOf(expression) {
  return typeof expression === 'string' ? expression : expression.parts.map(partSource).join('');
}

function partSource(part) {
  if (typeof part === 'string') return part;
  if (part.arguments !== undefined) {
    return `(${part.arguments.map(({ name, value }) => (name ? `${name}=` : '') + partSource(value)).join(', ')})`;
  }
  return typeof part.operand === 'string' && !/^[-\d]/.test(part.operand)
    ? part.operand
    : `(${sourceOf(part.operand)})`;
}

/** The expression and those nested in it, without the literals. */
export function callsIn(expression) {
  return typeof expression === 'string'
    ? []
    : [expression, ...operandsOf(expression).flatMap(({ operand }) => callsIn(operand))];
}

/** Whether an odd value stands in for an operand anywhere in it. */
export function hasOddValue(expression) {
  return operandsOf(expression).some(({ isOdd, operand }) => isOdd || hasOddValue(operand));
}

export function oddOperandsOf(expression) {
  return operandsOf(expression).flatMap(({ isOdd, operand }) => (isOdd ? operand : []));
}

function operandsOf({ parts = [] }) {
  return parts
    .flatMap((part) => part.arguments?.map(({ value }) => value) ?? part)
    .filter((part) => typeof part !== 'string');
}

/** Each operand alone, and each copy with one operand simplified or one optional argument less. */
export function simplerExpressions(expression) {
  if (typeof expression === 'string') return [];

  return [
    ...operandsOf(expression).map(({ operand }) => operand),
    ...expression.parts.flatMap((part, index) =>
      simplerParts(part).map((simpler) => ({ ...expression, parts: expression.parts.with(index, simpler) })),
    ),
  ];
}

function simplerParts(part) {
  if (typeof part === 'string') return [];
  if (part.arguments === undefined) {
    return [...simplerExpressions(part.operand), "'a'", '1', '[1]'].map((operand) => ({ ...part, operand }));
  }
  return part.arguments
    .flatMap((argument, index, all) => [
      ...(argument.isOptional && (argument.name || index === all.length - 1) ? [all.toSpliced(index, 1)] : []),
      ...(argument.isFixed ? [] : simplerParts(argument.value)).map((value) => all.with(index, { ...argument, value })),
    ])
    .map((kept) => ({ arguments: kept }));
}
