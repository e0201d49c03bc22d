import { abortable } from '@tsible/core';
import {
  type ActionContext,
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
import type { Host, ModuleContext, ModuleDefinition, ModuleResult, ParamSpecs } from '../types/plugins.js';
import { engineParam, mapSpecs, PARAM_SPEC, PLUGIN_NAME, publicParams } from './params.js';

const DEFINITION: Shapes<ModuleDefinition> = {
  name: PLUGIN_NAME,
  params: shape.record(PARAM_SPEC),
  supportsCheckMode: shape.flag,
  run: shape.required(shape.function),
};

/** A user's module, with plain data on its side and the engine's values on ours. */
export function engineModule(definition: ModuleDefinition, where: string): Module {
  check(definition, shape.required(shape.fields(DEFINITION)), where);
  const { name } = definition;
  return defineAction({
    name,
    checkMode: definition.supportsCheckMode ?? false,
    params: mapSpecs(definition.params, where, engineParam),
    async run(context) {
      const running = (async () => definition.run(publicContext(context)))();
      const result: unknown = await abortable(running, context.signal).catch((cause: unknown) => {
        throw cause instanceof TsibleError ? cause : new ModuleError('module-failed', reasonOf(cause), { cause });
      });
      if (!isPlainObject(result))
        throw new ModuleError('module-failed', `The module ${name} must return an object, such as { changed: false }.`);
      return Object.fromEntries(engineData(result, `The result of ${name}`) as Dict) as EngineResult;
    },
  });
}

function publicContext({
  params,
  host,
  checkMode,
  diffMode,
  signal,
  warn,
  controller,
}: ActionContext<Params>): ModuleContext<ParamSpecs> {
  return {
    params: publicParams(params),
    host: publicHost(host),
    checkMode,
    diffMode,
    signal,
    warn,
    async runModule(name, args) {
      const returned = await controller.runModule(name, engineData(args, `The arguments of ${name}`) as Dict);
      const result = dictFromPlain(returned);
      if (returned.failed ?? (result.get('rc') ?? 0) !== 0)
        throw new ModuleError('module-failed', toText(result.get('msg') || `${name} failed.`), { result: returned });
      return publicObject(result) as ModuleResult;
    },
  };
}

function publicHost(host: EngineHost): Host {
  return {
    async run(argv, { stdin, cwd, env, live } = {}) {
      check(argv, shape.required(shape.list(shape.text)), 'The command');
      const result = await host.run(argv, { stdin, cwd, env, live });
      if (result.notStarted !== undefined) throw commandFailure({ argv, cwd }, result);
      return { rc: result.rc, stdout: result.stdout, stderr: result.stderr };
    },
    async readFile(path) {
      const [file] = (await host.files.inspect([{ path, follow: true, contentUpTo: Number.MAX_SAFE_INTEGER }])).files;
      if (file.content !== undefined) return file.content.toString();
      if (file.followed === undefined && !file.denied) return undefined;
      throw new ModuleError('file-unreadable', `${path} is not a file that can be read.`);
    },
  };
}
