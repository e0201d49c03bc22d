import { type Position, pastLimit, placed, reasonOf, TemplateError, TsibleError } from '../../errors/index.js';
import type { Render } from './render.js';
import { RenderRestart } from './render-memo.js';

/** Repeats `attempt` until it finishes without asking for a restart, and adds a position to any error. */
export async function complete<T>(render: Render, position: Position | undefined, attempt: () => T): Promise<T> {
  let firstFault: unknown;
  for (;;) {
    try {
      const result = attempt();
      render.legacyRules.report(render.environment.warn);
      return result;
    } catch (error) {
      if (error instanceof RenderRestart) await error.done;
      else if (render.legacyRules.switchOn()) firstFault = error;
      else throw placed(asTemplateError(firstFault ?? error), position);
      render.environment.signal.throwIfAborted();
      render.rewind();
    }
  }
}

function asTemplateError(error: unknown): TsibleError {
  if (error instanceof TsibleError) return error;
  // Node's own limits can still be reached in code that checks none of ours first.
  if (error instanceof RangeError && error.message.includes('call stack'))
    return pastLimit('template recursion', 'The template');
  if (error instanceof RangeError && error.message === 'Invalid string length')
    return pastLimit('text length', 'The result');
  return new TemplateError('template-failed', `The template failed: ${reasonOf(error)}.`, { cause: error });
}
