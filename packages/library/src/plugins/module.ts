import { abortable } from '@tsible/core';
import {
  type ActionContext,
  type Controller,
  commandFailure,
  type Dict,
  defineAction,
  dictFromPlain,
  type Host as EngineHost,
  type ModuleResult as EngineResult,
  type Module,
  ModuleError,
  type Params,
  reasonOf,
  TsibleError,
  toText,
} from '@tsible/core/module';
import { engineData, isPlainObject, publicObject } from '../boundary/data.js';
import { check, type Shapes, shape } from '../boundary/shapes.js';
import type {
  CommandOptions,
  Host,
  ModuleContext,
  ModuleDefinition,
  ModuleResult,
  ParamSpecs,
} from '../types/plugins.js';
import { HostCalls } from './calls.js';
import { engineParam, mapSpecs, PARAM_SPEC, PLUGIN_NAME, publicParams } from './params.js';

const DEFINITION: Shapes<ModuleDefinition> = {
  name: PLUGIN_NAME,
  params: shape.record(PARAM_SPEC),
  supportsCheckMode: shape.flag,
  run: shape.required(shape.function),
};

const COMMAND: Shapes<CommandOptions> = {
  stdin: shape.either(shape.text, shape.bytes),
  cwd: shape.text,
  env: shape.record(shape.required(shape.text)),
  live: shape.flag,
};

/** Adapts a user's module, converting between its plain data and the engine's values. */
export function engineModule(definition: ModuleDefinition, where: string): Module {
  check(definition, shape.required(shape.fields(DEFINITION)), where);
  const { name } = definition;
  return defineAction({
    name,
    checkMode: definition.supportsCheckMode ?? false,
    params: mapSpecs(definition.params, where, engineParam),
    async run(context) {
      const calls = new HostCalls();
      const running = (async () => definition.run(publicContext(context, calls)))().finally(() => calls.end());
      const result: unknown = await abortable(running, context.signal).catch((cause: unknown) => {
        throw cause instanceof TsibleError ? cause : new ModuleError('module-failed', reasonOf(cause), { cause });
      });
      if (!isPlainObject(result))
        throw new ModuleError('module-failed', `The module ${name} must return an object, such as { changed: false }.`);
      for (const key of ['changed', 'failed']) check(result[key], shape.flag, `'${key}' in the result of ${name}`);
      return Object.fromEntries(engineData(result, `The result of ${name}`) as Dict) as EngineResult;
    },
  });
}

function publicContext(
  { params, host, checkMode, diffMode, signal, warn, controller }: ActionContext<Params>,
  calls: HostCalls,
): ModuleContext<ParamSpecs> {
  return {
    params: publicParams(params),
    host: {
      run: (argv, options) => calls.make(() => runProgram(host, argv, options)),
      readFile: (path) => calls.make(() => readFile(host, path)),
    },
    checkMode,
    diffMode,
    signal,
    warn: (message) => warn(String(message)),
    runModule: (name, args) => calls.make(() => runInner(controller, name, args)),
  };
}

async function runInner(controller: Controller, name: string, args: unknown): Promise<ModuleResult> {
  check(name, shape.required(shape.text), "runModule's name");
  check(args, shape.required(shape.object), "runModule's args");
  const returned = await controller.runModule(name, engineData(args, `The arguments of ${name}`) as Dict);
  const result = dictFromPlain(returned);
  if (returned.failed ?? (result.get('rc') ?? 0) !== 0)
    throw new ModuleError('module-failed', toText(result.get('msg') || `${name} failed.`), { result: returned });
  return publicObject(result) as ModuleResult;
}

async function runProgram(
  host: EngineHost,
  argv: readonly string[],
  options: CommandOptions = {},
): ReturnType<Host['run']> {
  check(argv, shape.required(shape.list(shape.text)), 'The command');
  check(options, shape.fields(COMMAND), "host.run's options");
  const { stdin, cwd, env, live } = options;
  const result = await host.run(argv, { stdin, cwd, env, live });
  if (result.notStarted !== undefined) throw commandFailure({ argv, cwd }, result);
  return { rc: result.rc, stdout: result.stdout, stderr: result.stderr };
}

async function readFile(host: EngineHost, path: string): ReturnType<Host['readFile']> {
  check(path, shape.required(shape.text), "host.readFile's path");
  const [file] = (await host.files.inspect([{ path, follow: true, contentUpTo: Number.MAX_SAFE_INTEGER }])).files;
  if (file.content !== undefined) return file.content.toString();
  if (file.followed === undefined && !file.denied) return undefined;
  throw new ModuleError('file-unreadable', `${path} is not a file that can be read.`);
}
