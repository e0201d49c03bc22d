import { isVariableName, VARIABLE_NAME_HINT } from '../../ansible-syntax/index.js';
import { TsibleError } from '../../errors/index.js';
import { positionOf } from '../../files/index.js';
import { convert } from '../../module/index.js';
import type { Loop } from '../../playbook/index.js';
import { Dict, OMIT, type Value } from '../../values/index.js';
import { type Evaluator, readAs } from './evaluator.js';
import type { Item } from './job.js';
import { outcomeOf, statusOf, type TaskOutcome } from './outcome.js';

export interface LoopControl {
  readonly loopVar: string;
  readonly indexVar: string | undefined;
  readonly pauseSeconds: number;
  readonly extended: boolean;
  readonly withAllItems: boolean;
}

export async function loopControl({ control }: Loop, evaluator: Evaluator): Promise<LoopControl> {
  async function option<T>(name: string, read: (value: Value) => T): Promise<T | undefined> {
    const value = await evaluator.render(control.get(name) ?? null);
    return value === null || value === OMIT ? undefined : readAs(name, value, read, positionOf(control, name));
  }
  return {
    loopVar: (await option('loop_var', variableName)) ?? 'item',
    indexVar: await option('index_var', variableName),
    pauseSeconds: (await option('pause', convert.float)) ?? 0,
    extended: (await option('extended', convert.bool)) ?? false,
    withAllItems: (await option('extended_allitems', convert.bool)) ?? true,
  };
}

function variableName(value: Value): string {
  if (isVariableName(value)) return value;
  throw new TsibleError('variable-name', `Invalid variable name '${convert.str(value)}'.`, {
    hint: VARIABLE_NAME_HINT,
  });
}

/** The loop variables of one item. They are also added to its result. */
export function loopVariables(
  { loopVar, indexVar, extended, withAllItems }: LoopControl,
  items: Value[],
  index: number,
): Dict {
  const vars = Dict.of([loopVar, items[index] ?? null], ['ansible_loop_var', loopVar]);
  if (indexVar !== undefined) vars.set(indexVar, index).set('ansible_index_var', indexVar);
  if (!extended) return vars;
  const { length } = items;
  const place = Dict.from({
    index: index + 1,
    index0: index,
    first: index === 0,
    last: index === length - 1,
    length,
    revindex: length - index,
    revindex0: length - index - 1,
  });
  if (withAllItems) place.set('allitems', items);
  if (index < length - 1) place.set('nextitem', items[index + 1] ?? null);
  if (index > 0) place.set('previtem', items[index - 1] ?? null);
  return vars.set('ansible_loop', place);
}

/** The item's label in the output. It is `null` outside a loop. */
export async function labelOf({
  job,
  evaluator,
  loopVars,
}: Pick<Item, 'job' | 'evaluator' | 'loopVars'>): Promise<Value> {
  const written = job.leaf.loop?.control.get('label');
  return written ? evaluator.render(written) : (loopVars.get(loopVars.get('ansible_loop_var') ?? null) ?? null);
}

/** Combines the outcomes of a loop's items into that of the task. */
export function loopSummary(items: readonly TaskOutcome[]): TaskOutcome {
  const results = items.map(({ result }) => result);
  if (items.length === 0)
    return outcomeOf(Dict.from({ changed: false, skipped: true, skipped_reason: 'No items in the list', results }));
  const withStatus = (...wanted: string[]): TaskOutcome[] => items.filter((item) => wanted.includes(statusOf(item)));
  const [broken, isSkipped] = [withStatus('failed', 'unreachable'), withStatus('skipped').length === items.length];
  const result = Dict.from({
    results,
    skipped: isSkipped,
    changed: results.some((item) => item.get('changed') === true),
  });
  if (results.some((item) => item.get('failed') === true))
    result.set('failed', true).set('msg', 'One or more items failed');
  else result.set('msg', isSkipped ? 'All items skipped' : 'All items completed');
  if (withStatus('unreachable').length > 0) result.set('unreachable', true);
  return {
    ...outcomeOf(result),
    effects: items.flatMap(({ effects }) => effects),
    inclusions: items.flatMap(({ inclusions }) => inclusions),
    notify: [...new Set(items.flatMap(({ notify }) => notify))],
    noLog: items.some(({ noLog }) => noLog),
    delegate: items.at(-1)?.delegate,
    isIgnored: broken.length > 0 && broken.every(({ isIgnored }) => isIgnored),
    items,
  };
}
