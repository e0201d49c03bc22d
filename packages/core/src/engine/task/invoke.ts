import { channel } from 'node:diagnostics_channel';
import { TemplateError, TsibleError, withoutSourceLine } from '../../errors/index.js';
import { maskSecrets, maskText } from '../../events/index.js';
import type { Host } from '../../host/index.js';
import {
  ArgumentError,
  bindArguments,
  type Module,
  ModuleError,
  type ModuleResult,
  paramName,
} from '../../module/index.js';
import type { Task } from '../../playbook/index.js';
import { Dict, dictFromPlain, type PlainObject, splitLines, toText } from '../../values/index.js';
import { warnOfRestricted } from '../../vars/index.js';
import type { AnyModule } from '../project/plugins/modules.js';
import { positionOfArgument, renderArguments, requireModule } from './arguments.js';
import { runBridged } from './bridged.js';
import type { Call } from './call.js';
import { createController, type Requests } from './controller.js';
import type { ModuleAccess } from './job.js';
import { LiveReport } from './live.js';
import { failure, outcomeOf, type PendingEffect, type TaskOutcome } from './outcome.js';

/** Publishes the name of each native module that runs, and of its options, for the coverage test. */
const moduleRuns = channel('tsible:module-run');

/** Runs the module once. Whatever it throws becomes a failed result. */
export async function invoke(call: Call, signal: AbortSignal, replacementHost?: Host): Promise<TaskOutcome> {
  const { item, task } = call;
  const requests: Requests = { effects: [], isShown: false, isSecret: false };
  const secrets: string[] = [];
  const warnings: string[] = [];
  const live = new LiveReport(item, secrets);
  const realHost = replacementHost ?? call.hostFor(signal, { watcher: live });
  const { project } = item.job.runtime;
  const { beforeEffect } = item.evaluator.context;
  const warn = (message: string): void => void warnings.push(message);
  const controller = createController(item, requests, async (name, inner) => {
    const next = await requireModule(item, name);
    return run(next, await renderArguments(item, next, inner));
  });
  let moduleArgs = new Dict();

  function showMessage(text: string, isDeprecation: boolean): void {
    if (item.noLog) return;
    if (isDeprecation) project.warn(maskText(text, secrets), task.position, true);
    else controller.notice(maskText(text, secrets));
  }

  function accessFor(module: AnyModule): ModuleAccess {
    const access = { host: realHost, checkMode: call.checkMode, diffMode: call.diffMode };
    return item.job.plan?.accessFor({ ...access, item, connection: call.target.connection }, module) ?? access;
  }

  async function run(named: AnyModule, args: Dict): Promise<ModuleResult> {
    secrets.push(...secretsIn(named, args));
    for (const secret of secrets) project.options.secrets.add(secret);
    const module = await project.moduleFinder.forArguments(named, args);
    if ('isBridged' in module) return runThroughBridge(module, args);
    try {
      return await runNative(module, args);
    } catch (error) {
      // A module raises this error only before it has changed anything, so Ansible's module can safely take over.
      if (!(error instanceof ModuleError && error.code === 'option-unimplemented')) throw error;
      const counterpart = await project.moduleFinder.counterpartOf(module);
      if (counterpart === undefined) throw error;
      const explain = (): void => warn(`${error.message} The task was handed to Ansible's module, which failed.`);
      const result = await runThroughBridge(counterpart, args).catch((fault: unknown) => {
        explain();
        throw fault;
      });
      if (result.failed === true) explain();
      return result;
    }
  }

  function runThroughBridge(module: AnyModule, args: Dict): Promise<ModuleResult> {
    beforeEffect?.();
    item.job.isBridged = true;
    const hideResult = (): void => {
      requests.isSecret = true;
    };
    const { host, ...modes } = accessFor(module);
    const context = { host, signal, controller, warn, showMessage, hideResult };
    return runBridged({ ...call, ...modes }, module.name, args, context);
  }

  async function runNative(module: Module, args: Dict): Promise<ModuleResult> {
    if (!module.readsAhead) beforeEffect?.();
    const { host, checkMode, diffMode } = accessFor(module);
    if (module.linuxOnly) await requireLinux(module.name, host);
    const { params, others } = await bindArguments(module, args, { host, warn });
    if (task.loop !== undefined && !module.controllerOnly) moduleArgs = describeArguments(params, args);
    if (checkMode && !module.checkMode)
      return { changed: false, skipped: true, msg: `check mode is not supported by ${module.name}` };
    if (moduleRuns.hasSubscribers)
      moduleRuns.publish({
        module: module.name,
        options: args.keys().flatMap((key) => paramName(module, toText(key)) ?? []),
      });
    return module.run({
      params,
      others,
      host,
      checkMode,
      diffMode,
      shell: call.target.connection.shellExecutable,
      signal,
      warn,
      report: live.progress,
      controller,
    });
  }

  const outcome = await run(call.module, call.args).then(
    (returned) => outcomeOf(dictFromPlain(returned)),
    (error: unknown) => {
      signal.throwIfAborted();
      const position = error instanceof ArgumentError ? positionOfArgument(task, error.argument) : undefined;
      return {
        ...failure(withFileAndLine(error, task), position ?? task.position),
        isPlaybookError: isPlaybookError(error, call),
      };
    },
  );
  if (moduleArgs.size > 0) outcome.result.set('invocation', Dict.of(['module_args', moduleArgs]));
  if (warnings.length > 0) {
    beforeEffect?.();
    outcome.result.set('warnings', [...new Set(warnings)]);
  }
  if (!item.noLog) for (const warning of warnings) project.warn(maskText(warning, secrets), task.position);
  const result = maskSecrets(withStandardKeys(outcome.result, call.module), secrets);
  const fault = outcome.fault && { ...outcome.fault, message: maskText(outcome.fault.message, secrets) };
  return {
    ...outcome,
    result,
    args: maskSecrets(call.args, secrets),
    fault: fault && secrets.length > 0 ? { ...fault, location: withoutSourceLine(fault.location) } : fault,
    effects: effectsOf(call, result, requests),
    isShown: requests.isShown,
    noLog: requests.isSecret,
    showsDiff: call.diffMode,
  };
}

async function requireLinux(name: string, host: Host): Promise<void> {
  const { system } = await host.identity();
  if (system === 'Linux') return;
  throw new ModuleError('option-unimplemented', `${name} is implemented for Linux, and this host runs ${system}.`, {
    hint: 'Install ansible-core on the controller and Python on the host, and tsible runs the module through Ansible.',
  });
}

/**
 * True for a broken template, a missing file on the controller, or a wrong argument to an action
 * (`flow/result-shapes`).
 */
function isPlaybookError(error: unknown, { module }: Call): boolean {
  if (error instanceof ModuleError) return error instanceof ArgumentError && module.controllerOnly === true;
  return error instanceof TemplateError || (error instanceof TsibleError && error.code === 'file-missing');
}

/** Adds the file and line to an error from inside a template file, because a playbook sees only `msg`. */
function withFileAndLine(error: unknown, task: Task): unknown {
  if (
    !(error instanceof TsibleError) ||
    error.position === undefined ||
    error.position.source === task.position?.source
  )
    return error;
  error.message = `${error.message} (${error.position})`;
  return error;
}

function secretsIn(module: AnyModule, args: Dict): string[] {
  const isSecret = (name: string): boolean => module.params[paramName(module, name) ?? '']?.secret ?? false;
  return [...args]
    .filter(([name, value]) => isSecret(toText(name)) && value !== null && value !== '')
    .map(([, value]) => toText(value));
}

/** Playbooks read a loop item's arguments back from `invocation.module_args`. */
function describeArguments(params: Readonly<Record<string, unknown>>, given: Dict): Dict {
  const declared = Object.entries(params).map(([name, value]) => [name, value ?? null]);
  return new Dict([...given, ...dictFromPlain(Object.fromEntries(declared) as PlainObject)]);
}

/**
 * Adds the keys that Ansible gives every result. Controller-only modules are exempt, because `debug` may print a
 * variable named `rc` or `stdout`.
 */
function withStandardKeys(result: Dict, { controllerOnly }: AnyModule): Dict {
  for (const stream of controllerOnly ? [] : ['stdout', 'stderr']) {
    const text = result.get(stream);
    if (typeof text === 'string' && !result.has(`${stream}_lines`)) result.set(`${stream}_lines`, splitLines(text));
  }
  if (!result.has('failed') && !result.has('unreachable'))
    result.set('failed', !controllerOnly && (result.get('rc') ?? 0) !== 0);
  return result.has('changed') ? result : result.set('changed', false);
}

/**
 * `ansible_facts` in a result count as facts only if the module ran on a host. A controller-only module requests its
 * effects explicitly.
 */
function effectsOf({ item: { job, delegate }, module }: Call, result: Dict, { effects }: Requests): PendingEffect[] {
  const receiver = delegate?.takesFacts ? delegate.host.name : undefined;
  const facts = result.get('ansible_facts');
  const requested = effects.map((effect) => ({ effect, delegate: receiver }));
  if (module.controllerOnly || !(facts instanceof Dict)) return requested;
  warnOfRestricted(facts, job.runtime.project.warn);
  return [...requested, { effect: { kind: 'gathered-facts', facts }, delegate: receiver }];
}
