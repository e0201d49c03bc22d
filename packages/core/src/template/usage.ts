import { Position, placed, type Source } from '../errors/index.js';
import { type Expression, Template } from '../values/index.js';
import { isTemplate } from './eval/bare-expressions.js';
import { GLOBALS } from './eval/globals.js';
import { DEFAULT_DIALECT, type DialectOptions, TemplateSyntaxError, withOptions } from './syntax/dialect.js';
import { parseExpression, parseTemplate, withUnixNewlines } from './syntax/parse.js';
import type { Body, Expr, Node, Statement, Target } from './syntax/tree.js';

export interface PluginUse {
  readonly kind: 'filters' | 'tests' | 'lookups';
  readonly name: string;
  /** False if the use is inside a branch, where the plugin is looked up only if the branch is taken. */
  readonly isCertain: boolean;
  readonly position: Position | undefined;
}

/** A variable without which the template fails. */
export interface NeededVariable {
  readonly name: string;
  /** The attribute or item that is read from the variable, if the template names one. */
  readonly key?: string | undefined;
  /** False if the variable is needed only when a loop has an item. */
  readonly isCertain: boolean;
  readonly position: Position | undefined;
}

/** The plugins and variables that a template uses, found without rendering it. */
export interface TemplateUsage {
  readonly plugins: readonly PluginUse[];
  readonly needs: readonly NeededVariable[];
}

/** Throws the syntax error of a template or a condition, if it has one. */
export function usageOf(code: Template | Expression): TemplateUsage {
  try {
    const isBare = !(code instanceof Template) && !isTemplate(code.text);
    if (isBare && code.text.trim() === '') return { plugins: [], needs: [] };
    const body: Body = isBare
      ? [{ kind: 'output', value: parseExpression(code.text), offset: 0 }]
      : parseTemplate(code.text).body;
    return survey(body, () => code.position);
  } catch (error) {
    throw placed(error, code.position);
  }
}

export function surveyOfFile(file: Source, options: DialectOptions): TemplateUsage {
  const source = { ...file, text: withUnixNewlines(file.text) };
  try {
    return survey(
      parseTemplate(source.text, withOptions(DEFAULT_DIALECT, options)).body,
      (offset) => new Position(source, offset),
    );
  } catch (error) {
    throw placed(error, new Position(source, error instanceof TemplateSyntaxError ? error.offset : 0));
  }
}

type AnyNode = Expr | Statement;

const IMPLICIT = ['loop', 'caller', 'varargs', 'kwargs', 'self', 'super'];
const ABSORBING_FILTERS = /(?:^|\.)(?:default|d|type_debug)$/;
const STRICT_TESTS = /(?:^|\.)(?:failed|succeeded|success|changed|skipped|version|match|search)$/;
/** Filters that call another plugin by name: that plugin's kind, and the index of the argument that names it. */
const CALLERS: ReadonlyMap<string, readonly ['filters' | 'tests', number]> = new Map([
  ['map', ['filters', 0]],
  ['select', ['tests', 0]],
  ['reject', ['tests', 0]],
  ['selectattr', ['tests', 1]],
  ['rejectattr', ['tests', 1]],
]);

function survey(body: Body, locate: (offset: number) => Position | undefined): TemplateUsage {
  const nodes = [...nodesIn(body)];
  const branched = new Set(nodes.flatMap(nodesInBranches));
  const plugins = nodes.flatMap((node) =>
    pluginsOf(node).map((use) => ({ ...use, isCertain: !branched.has(node), position: locate(node.offset) })),
  );
  if (nodes.some(({ kind }) => kind === 'extends')) return { plugins, needs: [] };
  const locals = new Set([...IMPLICIT, ...GLOBALS.keys(), ...nodes.flatMap(namesSetBy)]);
  const needs = [...neededBy(body, true)].filter(({ node }) => !locals.has(node.name));
  const keys = keysIn(nodes);
  return {
    plugins,
    needs: needs.map(({ node, isCertain }) => ({
      name: node.name,
      key: keys.get(node),
      isCertain,
      position: locate(node.offset),
    })),
  };
}

/** The key that is read from each expression, as in `a.key` and `a['key']`. Method calls are excluded. */
function keysIn(nodes: readonly AnyNode[]): Map<AnyNode, string> {
  const methods = new Set<AnyNode>(nodes.flatMap((node) => (node.kind === 'call' ? [node.callee] : [])));
  const keys = new Map<AnyNode, string>();
  for (const node of nodes) {
    if (node.kind === 'attribute' && !methods.has(node)) keys.set(node.object, node.name);
    if (node.kind === 'item' && node.key.kind === 'literal' && typeof node.key.value === 'string')
      keys.set(node.object, node.key.value);
  }
  return keys;
}

function* nodesIn(tree: unknown): Generator<AnyNode> {
  if (typeof tree !== 'object' || tree === null) return;
  if ('kind' in tree && 'offset' in tree) yield tree as AnyNode;
  if (!('kind' in tree && tree.kind === 'literal')) for (const branch of Object.values(tree)) yield* nodesIn(branch);
}

function nodesInBranches(node: AnyNode): AnyNode[] {
  if (node.kind !== 'if' && node.kind !== 'conditional') return [];
  return [...nodesIn(Object.values(node).filter((part) => part !== node.condition))];
}

function pluginsOf(node: AnyNode): Pick<PluginUse, 'kind' | 'name'>[] {
  const named = (kind: PluginUse['kind'], name: Expr | undefined) =>
    name?.kind === 'literal' && typeof name.value === 'string' && !name.value.includes('{')
      ? [{ kind, name: name.value }]
      : [];
  if (node.kind === 'test') return [{ kind: 'tests', name: node.name }];
  if (node.kind === 'call' && node.callee.kind === 'name' && ['lookup', 'query', 'q'].includes(node.callee.name))
    return named('lookups', node.args.positional[0]);
  if (node.kind !== 'filter') return [];
  const called = CALLERS.get(node.name);
  return [
    { kind: 'filters', name: node.name },
    ...(called === undefined ? [] : named(called[0], node.args.positional[called[1]])),
  ];
}

/** Scope is ignored: wrongly treating a name as local only loses a finding. */
function namesSetBy(node: AnyNode): string[] {
  const namesOf = (target: Target): string[] =>
    target.kind === 'tuple' ? target.items.flatMap(namesOf) : target.kind === 'name' ? [target.name] : [];
  if (node.kind === 'set' || node.kind === 'for') return namesOf(node.target);
  if (node.kind === 'with') return node.bindings.flatMap(([target]) => namesOf(target));
  if (node.kind === 'from') return node.names.map(([, alias]) => alias);
  return node.kind === 'import' ? [node.alias] : [];
}

/** Branches are skipped, since their condition may guard against an undefined variable. */
function* neededBy(body: Body, isCertain: boolean): Generator<{ node: Node<'name'>; isCertain: boolean }> {
  for (const statement of body) {
    const value =
      statement.kind === 'output'
        ? statement.value
        : statement.kind === 'if'
          ? statement.condition
          : statement.kind === 'for'
            ? statement.items
            : undefined;
    for (const node of value === undefined ? [] : strictNames(value)) yield { node, isCertain };
    if (statement.kind === 'for' && statement.filter === undefined) yield* neededBy(statement.body, false);
  }
}

/**
 * The names whose absence makes the expression undefined. Arguments and list items are excluded, since they may never
 * be read.
 */
function strictNames(node: Expr): Node<'name'>[] {
  switch (node.kind) {
    case 'name':
      return [node];
    case 'attribute':
    case 'slice':
      return strictNames(node.object);
    case 'item':
      return [node.object, node.key].flatMap(strictNames);
    case 'call':
      return node.callee.kind === 'attribute' ? strictNames(node.callee) : [];
    case 'filter':
      return ABSORBING_FILTERS.test(node.name) ? [] : strictNames(node.input);
    case 'test':
      return STRICT_TESTS.test(node.name) ? strictNames(node.input) : [];
    case 'not':
    case 'negative':
    case 'positive':
      return strictNames(node.operand);
    case 'and':
    case 'or':
      return strictNames(node.left);
    case 'arithmetic':
      return [node.left, node.right].flatMap(strictNames);
    case 'comparison':
      return [node.first, ...node.rest.slice(0, 1).map(([, operand]) => operand)].flatMap(strictNames);
    case 'conditional':
      return strictNames(node.condition);
    default:
      return [];
  }
}
