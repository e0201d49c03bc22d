import { TsibleError } from '../../errors/index.js';
import { Dict, OMIT, type Raw, toText, Unknown, type Value } from '../../values/index.js';
import type { Item } from '../task/job.js';
import type { Trial } from './trial.js';

/** A task's arguments, as far as they can be rendered. */
export interface KnownArguments {
  /** An argument that cannot be rendered is an `Unknown`. */
  readonly values: Dict<Value | Unknown>;
  /** False if even the names of some are not known. */
  readonly isComplete: boolean;
}

/** Renders each argument by itself, for a task that could not render them all. */
export async function knownArguments({ call, reader, task }: Trial, { evaluator, job }: Item): Promise<KnownArguments> {
  if (call !== undefined) return { values: call.args, isComplete: true };
  async function render(raw: Raw): Promise<Value | Unknown> {
    try {
      const { value = null, unknown } = await reader.evaluate(() => evaluator.render(raw));
      return unknown === undefined ? value : new Unknown(unknown);
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      return new Unknown({ waitsOn: task, reason: 'The arguments of that task are not known.' });
    }
  }
  const values = new Dict<Value | Unknown>();
  let isComplete = true;
  for (const layer of job.leaf.args) {
    const written = layer instanceof Dict ? layer : await render(layer);
    isComplete &&= !(written instanceof Unknown);
    for (const [name, raw] of written instanceof Dict ? written : []) {
      const value = await render(raw);
      if (toText(name).includes('{')) isComplete = false;
      else if (value !== OMIT) values.set(name, value);
    }
  }
  return { values, isComplete };
}

/** All the text in the arguments that is known, for a search for paths and names. */
export function textOf(value: Value | Unknown | Dict<Value | Unknown>): string {
  if (value instanceof Unknown) return '';
  const parts = value instanceof Dict ? value.values() : Array.isArray(value) ? value : undefined;
  return parts === undefined ? toText(value as Value) : parts.map(textOf).join(' ');
}
