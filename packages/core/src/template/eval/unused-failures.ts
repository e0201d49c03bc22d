// `x | ternary(a, b)` computes both `a` and `b`, but Ansible reports an error only from the one that is chosen.
import type { TsibleError } from '../../errors/index.js';
import { Undefined, type Value } from '../../values/index.js';
import { CallError } from '../signature.js';
import type { Compute } from './frame.js';

const CHOOSING_FILTERS = /^(?:ansible\.builtin\.)?(?:ternary|default|d|mandatory)$/;

/** A deferred error. It passes through the filter like an undefined value, and is never returned beyond it. */
class Failure extends Undefined {
  constructor(
    readonly error: TsibleError,
    readonly offset: number,
  ) {
    super(error.message);
  }

  override toError(): TsibleError {
    return this.error;
  }
}

export function choosesAnArgument(filter: string): boolean {
  return CHOOSING_FILTERS.test(filter);
}

export function holdingFailure(argument: Compute): Compute {
  return (frame) => {
    try {
      return argument(frame);
    } catch (error) {
      if (error instanceof CallError) return new Failure(error, frame.evaluation.offset);
      throw error;
    }
  };
}

export function raisingFailure(call: Compute): Compute {
  return (frame): Value => {
    const chosen = call(frame);
    if (!(chosen instanceof Failure)) return chosen;
    frame.evaluation.offset = chosen.offset;
    throw chosen.error;
  };
}
