import { runPythonTask } from '../../bridge/index.js';
import type { Host } from '../../host/index.js';
import { type Controller, convert, type Effect, type ModuleResult } from '../../module/index.js';
import { Dict, isTruthy, toText, type Value } from '../../values/index.js';
import { searchPathOf } from '../../vars/index.js';
import type { Call } from './call.js';

interface BridgedContext {
  readonly host: Host;
  readonly signal: AbortSignal;
  readonly controller: Controller;
  warn(message: string): void;
  /** Treats the result as under `no_log`. */
  hideResult(): void;
  /** Shows a message or a deprecation warning from the plugin. */
  showMessage(text: string, isDeprecation: boolean): void;
}

/** Runs a module once through the Python bridge. */
export async function runBridged(
  call: Call,
  module: string,
  args: Dict,
  context: BridgedContext,
): Promise<ModuleResult> {
  const { item, task, target, checkMode, diffMode } = call;
  const { job, delegate, noLog, evaluator } = item;
  const { runtime } = job;
  const { play } = runtime;
  const { role } = task.context;
  const result = await runPythonTask(
    runtime.project.bridge,
    {
      module,
      name: job.info.name,
      args,
      checkMode,
      diffMode,
      noLog,
      searchPath: [
        ...searchPathOf(task.context, play.directory).filter((path) => path !== play.directory),
        play.directory,
      ],
      role: role === undefined ? null : { name: role.shortName, path: role.path },
      delegate: delegate?.name ?? null,
      delegatesFacts: delegate?.takesFacts ?? false,
    },
    {
      host: context.host,
      signal: context.signal,
      target,
      isImplicit: (delegate?.host ?? job.host).implicit,
      variables: { task: evaluator, delegate: delegate?.evaluator },
      isProjectText: (text) => runtime.project.loader.isProjectText(text),
      resetConnection: () => runtime.connections.reset(target.connection),
      onMessage: ({ kind, text }) =>
        kind === 'warning' ? context.warn(text) : context.showMessage(text, kind === 'deprecation'),
    },
  );
  for (const effect of effectsIn(result)) context.controller.apply(effect);
  if (isTruthy(result.get('_ansible_verbose_always') ?? false)) context.controller.showResult();
  if (isTruthy(result.get('_ansible_no_log') ?? false)) context.hideResult();
  // Ansible keeps `invocation` only in the results of a loop's items.
  const isKept = (key: string): boolean =>
    !key.startsWith('_ansible_') && (key !== 'invocation' || task.loop !== undefined);
  return Object.fromEntries(
    Array.from(result, ([key, value]) => [toText(key), value] as const).filter(([key]) => isKept(key)),
  );
}

/**
 * Reads the inventory changes and statistics that an action plugin requests through keys of its result. Ansible removes
 * the inventory keys from a module's result.
 */
function* effectsIn(result: Dict): Generator<Effect> {
  const names = (value: Value | undefined): string[] => convert.list(value ?? []).map(toText);
  const [host, group] = [result.get('add_host'), result.get('add_group')];
  if (host instanceof Dict) {
    const vars = convert.dict(host.get('host_vars') ?? new Dict());
    yield { kind: 'add-host', name: toText(host.get('host_name') ?? ''), groups: names(host.get('groups')), vars };
  }
  const stats = result.get('ansible_stats');
  if (stats instanceof Dict) {
    const [perHost = true, aggregate = false] = ['per_host', 'aggregate'].map((key) => stats.get(key) ?? undefined);
    const data = convert.dict(stats.get('data') ?? new Dict());
    yield { kind: 'set-stats', data, perHost: isTruthy(perHost), aggregate: isTruthy(aggregate) };
  }
  if (typeof group === 'string')
    yield { kind: 'group-by', group, parents: names(result.get('parent_groups') ?? ['all']) };
}
