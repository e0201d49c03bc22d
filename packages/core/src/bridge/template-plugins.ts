import { type InstallAdvice, TemplateError } from '../errors/index.js';
import type { Arguments, CallContext, Filter, Lookup, Templar } from '../template/index.js';
import { Dict, decode, type EncodedValue, encode, Undefined, UndefinedError, type Value } from '../values/index.js';
import type { Bridge } from './bridge.js';
import { variableCallbacks } from './variables.js';
import { BridgeError } from './worker.js';

/** A filter, test or lookup that Python may have. Its first call shows whether it exists. */
export interface PythonPlugin {
  readonly bridge: Bridge;
  readonly templar: Templar;
  readonly kind: string;
  readonly name: string;
  unknown(advice: InstallAdvice): Error;
}

export function pythonFilter(plugin: PythonPlugin): Filter {
  return { name: plugin.name, apply: (input, args, context) => call(plugin, input, args, context) };
}

export function pythonLookup(plugin: PythonPlugin): Lookup {
  return {
    name: plugin.name,
    run(positional, keywords, context) {
      const results = call(plugin, null, { positional, keywords }, context);
      return Array.isArray(results) || results instanceof Undefined ? results : [results];
    },
  };
}

/** What to install for a plugin that Ansible did not find. `reason` comes first in the hint. */
export function installAdvice(name: string, reason = ''): InstallAdvice {
  const collection = /^(?!ansible\.(?:builtin|legacy)\.)(\w+\.\w+)\./.exec(name)?.[1];
  if (collection === undefined) return { hint: reason };
  const advice = `It needs a release of the collection ${collection} that has it: \`tsible-galaxy collection install ${collection}\`.`;
  return { hint: `${reason} ${advice}`.trim(), notInstalled: { kind: 'collection', name: collection } };
}

function call(plugin: PythonPlugin, input: Value, args: Arguments, context: CallContext): Value {
  const { bridge, kind, name } = plugin;
  try {
    if (bridge.obstacle !== undefined) throw new BridgeError('unsupported', bridge.obstacle);
    return decode(answer(plugin, input, args, context));
  } catch (error) {
    if (error instanceof UndefinedError) return error.missing;
    if (!(error instanceof BridgeError)) throw error;
    if (error.kind === 'undefined') return new Undefined(error.message);
    if (error.kind === 'missing') throw plugin.unknown(installAdvice(name));
    if (error.kind === 'unsupported')
      throw plugin.unknown(installAdvice(name, `A Python ${kind} needs Ansible. ${error.message}`));
    throw new TemplateError(`${kind}-failed`, error.message);
  }
}

function answer(
  { bridge, templar, kind, name }: PythonPlugin,
  input: Value,
  args: Arguments,
  context: CallContext,
): EncodedValue {
  const { scope, searchPath } = context;
  const finished = (value: Value): EncodedValue => encode(context.finish(value));
  const given = {
    kind,
    name,
    subject: finished(input),
    positional: args.positional.map(finished),
    keywords: finished(new Dict(args.keywords)),
    searchPath: searchPath.length > 0 ? searchPath : [context.environment.cwd],
  };
  const key = JSON.stringify(given);
  const { now, later } = context.once(`ask ${key}`, () => {
    const callbacks = variableCallbacks({ task: { templar, context: { scope, searchPath } } });
    // A copy, so that a second rendering takes the same path as the first.
    return { ...bridge.askNow({ operation: 'plugin', arguments: given, callbacks }) };
  });
  return now === undefined ? context.wait(`await ${key}`, () => later) : now.value;
}
