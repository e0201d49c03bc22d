import { TsibleError } from '../../errors/index.js';
import type { Host, Reader, Target, TaskAccess } from '../../host/index.js';
import { convert } from '../../module/index.js';
import type { Task } from '../../playbook/index.js';
import { Dict, OMIT, type Raw, toText, typeName, type Value } from '../../values/index.js';
import type { AnyModule } from '../project/plugins/modules.js';
import { renderArguments, requireModule } from './arguments.js';
import type { Item } from './job.js';
import { targetOf } from './target.js';

/** A module with its rendered arguments and its target. Under `until`, one call is invoked several times. */
export interface Call {
  readonly item: Item;
  readonly task: Task;
  readonly module: AnyModule;
  readonly args: Dict;
  readonly target: Target;
  readonly environment: Readonly<Record<string, string>>;
  readonly checkMode: boolean;
  readonly diffMode: boolean;
  hostFor(signal: AbortSignal, listeners?: Pick<TaskAccess, 'watcher' | 'onQueue'>): Host;
  readJointly(readers: readonly Reader[]): Promise<void>;
}

/**
 * Renders the arguments, target and environment of a module. An error here fails the task, regardless of `failed_when`.
 */
export async function prepareCall(item: Item, task: Task): Promise<Call> {
  const { job, evaluator } = item;
  const { runtime } = job;
  const { play } = runtime;
  const { choices } = runtime.project.variables;
  const module = await requireModule(item, convert.str(await evaluator.render(task.action)));
  const args = await renderArguments(item, module, withEdits(task, item));
  const unused: Target = { connection: { kind: 'local', directory: play.directory }, become: undefined };
  const [target, environment] = module.controllerOnly
    ? [unused, {}]
    : [await targetOf(item), await environmentOf(item, task, module)];
  if (!module.controllerOnly && item.delegate === undefined) job.ownConnection = target.connection;
  const { secrets } = runtime.project.options;
  secrets.addPasswordsIn(args);
  secrets.add(target.become?.password);
  if ('password' in target.connection) secrets.add(target.connection.password);
  const onRoundTrip = (): void => void job.roundTrips++;
  return {
    item,
    task,
    module,
    args,
    target,
    environment,
    checkMode: (await evaluator.keyword('check_mode', convert.bool)) ?? choices.checkMode,
    diffMode: (await evaluator.keyword('diff', convert.bool)) ?? choices.diffMode,
    hostFor: (signal, listeners) =>
      runtime.connections.host(target, { environment, signal, onRoundTrip, ...listeners }),
    readJointly: (readers) =>
      runtime.connections.readJointly(target, { environment, signal: runtime.signal, onRoundTrip }, readers),
  };
}

/** An argument that was edited is dropped as written, so that a template in it can no longer fail the task. */
function withEdits(task: Task, { argumentEdits }: Item): Task {
  if (!argumentEdits?.size) return task;
  const unedited = (layer: Raw): Raw =>
    layer instanceof Dict ? new Dict([...layer].filter(([name]) => !argumentEdits.has(name))) : layer;
  return { ...task, args: [...task.args.map(unedited), argumentEdits] };
}

async function environmentOf(
  { evaluator, job }: Item,
  { context }: Task,
  module: AnyModule,
): Promise<Record<string, string>> {
  const environment: Record<string, string> = Object.create(null);
  // Each entry is rendered separately, so that one which needs ungathered facts does not drop the others.
  const entries = (raw: Raw): Raw[] => (raw instanceof Dict ? Array.from(raw, (entry) => Dict.of<Raw>(entry)) : [raw]);
  for (const raw of context.environment.flatMap(entries)) {
    const value = await evaluator.render(raw).catch((error: unknown): Value => {
      // A play's environment often uses the very facts that its first task gathers.
      if (module.gathersFacts && error instanceof TsibleError && error.code === 'undefined') return null;
      throw error;
    });
    for (const layer of Array.isArray(value) ? value : [value]) {
      if (layer instanceof Dict) for (const [name, text] of layer) environment[toText(name)] = toText(text);
      else if (layer !== null && layer !== OMIT)
        job.runtime.project.warn(
          `'environment' must be a mapping, so this ${typeName(layer as Value)} is skipped.`,
          job.leaf.position,
        );
    }
  }
  return environment;
}
