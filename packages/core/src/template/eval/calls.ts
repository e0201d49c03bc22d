import { STARS } from '../../secrets/index.js';
import { TemplateObject, toText, typeName, Undefined, type Value, VaultText } from '../../values/index.js';
import { type Arguments, NO_KEYWORDS } from '../call.js';
import { Callable } from '../python/objects.js';
import { iterate, wrongType } from '../python/sequences.js';
import { arg, convert } from '../signature.js';
import type { ArgumentNodes, Expr, Node } from '../syntax/tree.js';
import type { Unit } from './compiler.js';
import { templatesIn, withTemplatesRendered } from './embedded-templates.js';
import type { Compute, Frame } from './frame.js';
import { testAsFilter } from './legacy.js';
import { RepeatedFilter } from './repeated-filters.js';
import { choosesAnArgument, holdingFailure, raisingFailure } from './unused-failures.js';
import { referredVault } from './vault-references.js';

const NO_ARGUMENTS: Arguments = { positional: [], keywords: NO_KEYWORDS };
const WRITES_VAULTS = /^(?:ansible\.builtin\.)?to_(?:nice_)?yaml$/;

export function compileCall(node: Node<'call'>, unit: Unit): Compute {
  const callee = unit.expression(node.callee);
  const isLookup = node.callee.kind === 'name' && ['lookup', 'query', 'q'].includes(node.callee.name);
  const args = compileArguments(node.args, unit);
  const templates = isLookup ? templatesIn(node.args.positional) : [];
  return (frame) => {
    const target = callee(frame);
    if (target instanceof Undefined) return target;
    const given = args(frame);
    frame.evaluation.offset = node.offset;
    if (!(target instanceof Callable)) throw wrongType(target, `'${typeName(target)}' object is not callable`);
    const positional =
      templates.length === 0
        ? given.positional
        : given.positional.map((term) => withTemplatesRendered(term, templates, frame.evaluation));
    return frame.evaluation.place(target.call({ ...given, positional }, frame.evaluation));
  };
}

/** The result may be `Markup`. An unknown filter is an error only when it is evaluated, as in Jinja's branches. */
export function compileFilter(node: Node<'filter' | 'test'>, unit: Unit): Compute {
  const { name, offset } = node;
  const table = node.kind === 'test' ? unit.language.plugins.tests : unit.language.plugins.filters;
  const legacy = testAsFilter(name, unit.language.plugins);
  const operand = node.input.kind === 'filter' ? compileFilter(node.input, unit) : unit.expression(node.input);
  const input = WRITES_VAULTS.test(name) ? keepingVault(operand, node.input, unit) : operand;
  const chooses = node.kind === 'filter' && choosesAnArgument(name);
  const args = compileArguments(node.args, unit, chooses ? holdingFailure : undefined);
  const repeated = new RepeatedFilter();
  const call: Compute = (frame) => {
    const value = input(frame);
    const given = args(frame);
    frame.evaluation.offset = offset;
    const plugin = table.find(name) ?? legacy ?? table.require(name);
    const compute = (): Value => withDerivedSecret(frame, value, plugin.apply(value, given, frame.evaluation));
    // A render that changes lists in place must not be given a shared one.
    if (node.kind === 'test' || frame.evaluation.render.copiesVariables) return compute();
    return repeated.apply(plugin.name, value, given, compute);
  };
  return chooses ? raisingFailure(call) : call;
}

function keepingVault(operand: Compute, node: Expr, unit: Unit): Compute {
  return (frame) => {
    const value = operand(frame);
    const vault = referredVault(node, value, frame, unit);
    return vault === undefined ? value : new VaultText(vault.ciphertext);
  };
}

/** A plan's report shows rendered files unasked, so what a filter makes of a secret, such as its hash, is masked too. */
function withDerivedSecret({ evaluation: { environment } }: Frame, input: Value, result: Value): Value {
  if (!environment.isPlan || typeof input !== 'string' || environment.secrets?.mask(input) !== STARS) return result;
  if (typeof result === 'string' || result instanceof TemplateObject) environment.noteSecret(toText(result));
  return result;
}

function compileArguments(
  nodes: ArgumentNodes,
  unit: Unit,
  wrap = (argument: Compute): Compute => argument,
): (frame: Frame) => Arguments {
  const positional = nodes.positional.map((node) => wrap(unit.expression(node)));
  const keywords = nodes.keywords.map(([name, node]) => [name, wrap(unit.expression(node))] as const);
  const [spread, spreadKeywords] = [nodes.spread, nodes.spreadKeywords].map((node) => node && unit.expression(node));
  if (positional.length + keywords.length === 0 && !spread && !spreadKeywords) return () => NO_ARGUMENTS;
  return (frame) => {
    const values = positional.map((compute) => compute(frame)).concat(spread ? iterate(spread(frame)) : []);
    if (keywords.length === 0 && !spreadKeywords) return { positional: values, keywords: NO_KEYWORDS };
    const named = new Map<string, Value>(keywords.map(([name, compute]) => [name, compute(frame)]));
    const more = spreadKeywords ? convert(arg.dict(), spreadKeywords(frame), 'The argument after **') : [];
    for (const [name, value] of more) named.set(toText(name), value);
    return { positional: values, keywords: named };
  };
}
