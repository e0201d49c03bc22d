import { TsibleError } from '../../errors/index.js';
import type { Target } from '../../host/index.js';
import { convert } from '../../module/index.js';
import type { Task } from '../../playbook/index.js';
import { Dict, OMIT, type Raw, Template, toText, typeName, type Value } from '../../values/index.js';
import { moduleOf, renderArguments } from './arguments.js';
import type { Call } from './invoke.js';
import type { Item } from './job.js';
import { targetOf } from './target.js';

/** Renders all that a module's run depends on. An error here fails the task whatever `failed_when` says. */
export async function prepareCall(item: Item, task: Task): Promise<Call> {
  const { job, evaluator } = item;
  const { run, play } = job.batch;
  const { choices } = run.project.variables;
  const module = await moduleOf(item, convert.str(await evaluator.render(task.action)));
  const args = await renderArguments(item, module, task);
  const unused: Target = { connection: { kind: 'local', directory: play.directory }, become: undefined };
  const [target, environment] = module.controllerOnly
    ? [unused, {}]
    : [await targetOf(item), await environmentOf(item, task)];
  if (!module.controllerOnly && item.delegate === undefined) run.ownConnections.set(job.host.name, target.connection);
  const { secrets } = run.project.options;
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
    hostFor: (signal, listeners) => run.connections.host(target, { environment, signal, onRoundTrip, ...listeners }),
    readJointly: (readers) =>
      run.connections.readJointly(target, { environment, signal: run.signal, onRoundTrip }, readers),
  };
}

async function environmentOf({ evaluator, job }: Item, { context, action }: Task): Promise<Record<string, string>> {
  const environment: Record<string, string> = Object.create(null);
  // Entry by entry, so that one which needs the facts does not take the others with it while they are gathered.
  const entries = (raw: Raw): Raw[] => (raw instanceof Dict ? Array.from(raw, (entry) => Dict.of<Raw>(entry)) : [raw]);
  for (const raw of context.environment.flatMap(entries)) {
    const value = await evaluator.render(raw).catch((error: unknown): Value => {
      // A play's environment often uses the very facts that its first task gathers.
      const gathers = /(?:^|\.)(?:setup|gather_facts)$/.test(toText(action instanceof Template ? action.text : action));
      if (gathers && error instanceof TsibleError && error.code === 'undefined') return null;
      throw error;
    });
    for (const layer of Array.isArray(value) ? value : [value]) {
      if (layer instanceof Dict) for (const [name, text] of layer) environment[toText(name)] = toText(text);
      else if (layer !== null && layer !== OMIT)
        job.batch.run.project.warn(
          `'environment' must be a mapping, so this ${typeName(layer as Value)} is skipped.`,
          job.leaf.position,
        );
    }
  }
  return environment;
}
