import { Dict, Unknown, type Value } from '../../values/index.js';
import type { Item } from '../task/job.js';
import type { TaskOutcome } from '../task/outcome.js';
import { knownArguments } from './arguments.js';
import type { Prediction } from './prediction.js';
import { provisionalEffects } from './provisional.js';
import { moduleOfTrial, type Trial } from './trial.js';

export interface UnknownVariables {
  readonly effects: TaskOutcome['effects'];
  /** False if the task may set others, whose names are not known. */
  readonly isComplete: boolean;
}

/** The variables of a task that gave no usable result. `set_fact` keeps the arguments that are known. */
export async function unknownVariables(
  trial: Trial,
  item: Item,
  own: TaskOutcome,
  prediction: Prediction,
): Promise<UnknownVariables> {
  const { setsVariables, changesInventory, factNames, gathersFacts } = moduleOfTrial(trial, item) ?? {};
  if (own.effects.length > 0)
    return { effects: provisionalEffects(trial, item, prediction, own.effects), isComplete: true };
  if (setsVariables !== 'arguments' || changesInventory) {
    const { leaf, isBridged } = item.job;
    const maySet = setsVariables || factNames || gathersFacts || leaf.kind === 'include' || (isBridged && own.fault);
    return { effects: [], isComplete: !maySet };
  }
  const { values, isComplete } = await knownArguments(trial, item);
  const { doubt } = trial.reach;
  const facts = new Dict(
    [...values]
      .filter(([name]) => name !== 'cacheable')
      .map(([name, value]) => [name, (doubt ? new Unknown(doubt) : value) as Value] as const),
  );
  const delegate = item.delegate?.takesFacts ? item.delegate.host.name : undefined;
  return { effects: [{ effect: { kind: 'set-facts', facts, cacheable: false }, delegate }], isComplete };
}
