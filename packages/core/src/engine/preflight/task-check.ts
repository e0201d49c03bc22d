import { placed, TsibleError } from '../../errors/index.js';
import { positionOfKey } from '../../files/index.js';
import { argumentFaults } from '../../module/index.js';
import type { Condition, Leaf, LoadEnvironment } from '../../playbook/index.js';
import { Dict, Expression, mergeVariables, type Raw, Template, writtenText } from '../../values/index.js';
import type { Project } from '../project/project.js';
import { argumentOf, writtenArguments } from '../project/written-task.js';
import { positionOfArgument } from '../task/arguments.js';
import { type Code, type TemplateChecker, type TemplateReport, templatesIn } from './templates.js';
import type { Visit } from './visit.js';

/** The findings for a task that do not depend on the host. */
export interface TaskReport {
  /** Errors for a module or `with_` lookup that cannot be found. They stop a run before its first task. */
  readonly notFound: readonly TsibleError[];
  readonly faults: readonly TsibleError[];
  readonly warnings: readonly TsibleError[];
  /** The modules and plugins that need the bridge. */
  readonly needsBridge: readonly string[];
}

export async function checkTask(
  project: Project,
  visit: Visit,
  templates: TemplateChecker,
  env: LoadEnvironment,
): Promise<TaskReport> {
  const { leaf } = visit;
  const reports = await Promise.all(codesOf(visit).map((code) => templates.code(code)));
  const lookup = leaf.loop?.lookup;
  const loop = await templates.plugins({
    plugins: lookup === undefined ? [] : [{ kind: 'lookups', name: lookup, position: leaf.position, isCertain: true }],
    needs: [],
  });
  const module = await checkModule(project, leaf, env);
  const all = (part: 'faults' | 'warnings'): TsibleError[] => [module, ...reports].flatMap((report) => report[part]);
  return {
    notFound: [...module.notFound, ...loop.faults],
    faults: all('faults'),
    warnings: all('warnings'),
    needsBridge: [module, loop, ...reports].flatMap(
      ({ needsBridge }: Pick<TemplateReport, 'needsBridge'>) => needsBridge,
    ),
  };
}

async function checkModule(
  { moduleFinder }: Project,
  leaf: Leaf,
  { collections }: LoadEnvironment,
): Promise<TaskReport> {
  const clean: TaskReport = { notFound: [], faults: [], warnings: [], needsBridge: [] };
  if (leaf.kind !== 'task' || leaf.action instanceof Template) return clean;
  const { action, context, position } = leaf;
  const named = await moduleFinder
    .require(action, {
      names: context.collections,
      collections,
      position: positionOfKey(leaf.written, action) ?? position,
    })
    .catch((error: unknown) => (error instanceof TsibleError ? error : Promise.reject(error)));
  if (named instanceof TsibleError) {
    const isMisspelt = moduleFinder.known(action) === undefined && !action.includes('.') && named.isMisspelt;
    return { ...clean, notFound: [named], needsBridge: isMisspelt ? [] : [action] };
  }
  const args = mergeVariables(writtenArguments(leaf));
  const module = await moduleFinder.forArguments(named, args as Dict);
  if ('isBridged' in module) return { ...clean, needsBridge: [module.name] };
  const isWhole = leaf.args.every((layer) => layer instanceof Dict) && context.moduleDefaults.length === 0;
  const errors = argumentFaults(module, args, isWhole).map(
    (error) =>
      placed(
        error,
        ('argument' in error ? positionOfArgument(leaf, String(error.argument)) : undefined) ?? position,
      ) as TsibleError,
  );
  return {
    ...clean,
    faults: errors.filter(({ code }) => code !== 'legacy-form'),
    warnings: errors.filter(({ code }) => code === 'legacy-form'),
    needsBridge: errors.some(({ code }) => code === 'option-unimplemented') ? [module.name] : [],
  };
}

/** Every template and condition that the task evaluates, except its name. */
function codesOf(visit: Visit): Code[] {
  const { leaf } = visit;
  const { context, loop } = leaf;
  const conditions = [
    ...context.when,
    ...(loop?.breakWhen ?? []),
    ...(leaf.kind === 'task' ? [...leaf.changedWhen, ...leaf.failedWhen, ...leaf.until] : []),
  ];
  const rendered: Raw[] = [
    loop?.terms ?? null,
    loop?.control ?? null,
    ...context.environment,
    ...Object.values(context.keywords).flatMap((values) => values.slice(0, 1)),
  ];
  return [...expressionsIn(conditions), ...argumentCodes(visit), ...templatesIn(rendered)];
}

/** The templates and conditions in the task's arguments. */
export function argumentCodes({ leaf, module }: Visit): Code[] {
  const option = module?.conditionsOption;
  if (option === undefined) return templatesIn([...leaf.args]);
  const written: Raw = argumentOf(leaf, option) ?? [];
  const that: Raw[] = Array.isArray(written) ? written : [written];
  const position = positionOfArgument(leaf, option) ?? leaf.position;
  return that.map((raw) => new Expression(writtenText(raw), raw instanceof Template ? raw.position : position));
}

export function expressionsIn(conditions: readonly Condition[]): Expression[] {
  return conditions.filter((condition) => condition instanceof Expression);
}
