import { placed, TsibleError } from '../../errors/index.js';
import { positionOfKey } from '../../files/index.js';
import { argumentFaults } from '../../module/index.js';
import type { Condition, Leaf, LoadEnvironment } from '../../playbook/index.js';
import { Dict, Expression, mergeVariables, type Raw, Template, writtenText } from '../../values/index.js';
import type { Project } from '../project/project.js';
import { argumentOf, writtenArguments } from '../project/written-task.js';
import { positionOfArgument } from '../task/arguments.js';
import { type Code, type TemplateJudge, templatesIn, type Verdict } from './templates.js';
import type { Visit } from './visit.js';

/** What holds of a task on every host. */
export interface TaskVerdict {
  /** Its module or its `with_` lookup cannot be found, which stops a run before its first task. */
  readonly unreachable: readonly TsibleError[];
  readonly faults: readonly TsibleError[];
  readonly warnings: readonly TsibleError[];
  /** The modules and plugins for which it needs Ansible. */
  readonly foreign: readonly string[];
}

export async function judgeTask(
  project: Project,
  visit: Visit,
  judge: TemplateJudge,
  env: LoadEnvironment,
): Promise<TaskVerdict> {
  const { leaf } = visit;
  const verdicts = await Promise.all(codesOf(visit).map((code) => judge.code(code)));
  const lookup = leaf.loop?.lookup;
  const loop = await judge.plugins({
    plugins: lookup === undefined ? [] : [{ kind: 'lookups', name: lookup, position: leaf.position, isCertain: true }],
    needs: [],
  });
  const module = await judgeModule(project, leaf, env);
  const all = (part: 'faults' | 'warnings'): TsibleError[] => [module, ...verdicts].flatMap((verdict) => verdict[part]);
  return {
    unreachable: [...module.unreachable, ...loop.faults],
    faults: all('faults'),
    warnings: all('warnings'),
    foreign: [module, loop, ...verdicts].flatMap(({ foreign }: Pick<Verdict, 'foreign'>) => foreign),
  };
}

async function judgeModule(
  { moduleFinder }: Project,
  leaf: Leaf,
  { collections }: LoadEnvironment,
): Promise<TaskVerdict> {
  const sound: TaskVerdict = { unreachable: [], faults: [], warnings: [], foreign: [] };
  if (leaf.kind !== 'task' || leaf.action instanceof Template) return sound;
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
    return { ...sound, unreachable: [named], foreign: isMisspelt ? [] : [action] };
  }
  const args = mergeVariables(writtenArguments(leaf));
  const module = await moduleFinder.forArguments(named, args as Dict);
  if ('isBridged' in module) return { ...sound, foreign: [module.name] };
  const isWhole = leaf.args.every((layer) => layer instanceof Dict) && context.moduleDefaults.length === 0;
  const errors = argumentFaults(module, args, isWhole).map(
    (error) =>
      placed(
        error,
        ('argument' in error ? positionOfArgument(leaf, String(error.argument)) : undefined) ?? position,
      ) as TsibleError,
  );
  return {
    ...sound,
    faults: errors.filter(({ code }) => code !== 'legacy-form'),
    warnings: errors.filter(({ code }) => code === 'legacy-form'),
    foreign: errors.some(({ code }) => code === 'option-unimplemented') ? [module.name] : [],
  };
}

/** Every template and condition that the task renders or evaluates, its name aside. */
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

/** Those that are evaluated whenever the task runs. */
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
