// The variables that a task sets under a plan, with what is not plainly known marked in them.
import {
  Assumed,
  type Basis,
  Dict,
  NO_BASIS,
  type Raw,
  toText,
  Unknown,
  type UnknownCause,
  type Value,
} from '../../values/index.js';
import { storedFact } from '../play/effects.js';
import type { Item } from '../task/job.js';
import type { PendingEffect } from '../task/outcome.js';
import type { Prediction } from './prediction.js';
import type { Trial } from './trial.js';

/** What is known of an item's result, besides its prediction. */
export interface ResultFacts {
  /** Why the task may be skipped. */
  readonly maySkip: UnknownCause | undefined;
  /** Whether the run would go on after a failure, so that a later task could see one. */
  readonly survivesFailure: boolean;
  /** A command that fails on any other exit code than 0. */
  readonly needsCodeZero: boolean;
  /** A run would put a diff into the result. */
  readonly hasDiff: boolean;
}

/** The function that turns an item's result into the value for `register`. */
export function provisionalResult(
  { loopVars, job }: Item,
  prediction: Prediction,
  { maySkip, survivesFailure, needsCodeZero, hasDiff }: ResultFacts,
): (result: Dict<Raw>) => Raw {
  return (result) => {
    const { changed, mayFail, unknownResult } = prediction;
    const flag = (cause: UnknownCause | undefined, known: Raw | undefined): Raw | undefined =>
      cause === undefined ? known : new Unknown(cause);
    const mayChange = typeof changed === 'object' ? changed : changed ? maySkip : undefined;
    const failed = flag(survivesFailure ? mayFail : undefined, result.get('failed') ?? false);
    const cause = (unknownResult?.keys === undefined ? unknownResult?.cause : undefined) ?? maySkip;
    if (cause === undefined) {
      const known = unknownResult?.keys ? withUnknownKeys(result, unknownResult.keys, unknownResult.cause) : result;
      if (hasDiff && changed === true)
        known.set('diff', new Unknown({ waitsOn: undefined, reason: 'A plan keeps only net diffs.' }));
      if (mayChange !== undefined) known.set('changed', new Unknown(mayChange));
      return failed instanceof Unknown ? known.set('failed', failed) : known;
    }
    const known = new Map<string, Raw | undefined>([
      ...Array.from(loopVars, ([name, value]) => [toText(name), value] as const),
      ['changed', flag(mayChange, changed === true)],
      ['failed', failed],
      ['skipped', flag(maySkip, result.get('skipped'))],
      ['unreachable', undefined],
    ]);
    const isWholeLoop = job.leaf.loop !== undefined && loopVars.size === 0;
    known.set('results', flag(isWholeLoop ? cause : undefined, undefined));
    if (needsCodeZero && !survivesFailure && maySkip === undefined && !isWholeLoop) known.set('rc', 0);
    return new Unknown(cause, known);
  };
}

/** A copy in which the entries with these keys are unknown, at any depth. */
function withUnknownKeys(dict: Dict<Raw>, keys: readonly string[], cause: UnknownCause): Dict<Raw> {
  const visit = (raw: Raw): Raw =>
    raw instanceof Dict ? withUnknownKeys(raw, keys, cause) : Array.isArray(raw) ? raw.map(visit) : raw;
  return new Dict<Raw>(
    Array.from(dict, ([key, raw]) => [key, keys.includes(toText(key)) ? new Unknown(cause) : visit(raw)]),
  );
}

export function isPlain({ assumes, readsHost, differsFromCheckMode }: Basis): boolean {
  return assumes.length === 0 && !readsHost && !differsFromCheckMode;
}

/** The gathered facts other than those that say what kind of system the host is. A command may exist to correct one. */
const MAY_DRIFT =
  /^ansible_(?!os_family|distribution|system$|architecture|machine$|userspace|lsb|\w+_mgr|virtualization)/;

/** The facts and variables that an item sets. A change of the inventory that is not sure to happen is dropped. */
export function provisionalEffects(
  { reach, reader, call }: Trial,
  { job }: Item,
  { unknownResult, doubt }: Prediction,
  effects: readonly PendingEffect[],
): PendingEffect[] {
  // A host's own facts are nearly all the same after any task, so they stay known.
  const isSetup = call?.module.gathersFacts ?? false;
  const cause = isSetup ? undefined : (doubt ?? reach.doubt);
  const marked = (name: Value, raw: Raw): Raw => {
    if (cause !== undefined) return new Unknown(cause);
    if (isSetup) return MAY_DRIFT.test(toText(name)) ? new Assumed(raw, { ...NO_BASIS, readsHost: true }) : raw;
    return isPlain(reader.basis) ? raw : new Assumed(raw, reader.basis);
  };
  // Facts are stored as they are, and only a render reads them, so they may hold these marks.
  const facts = (given: Dict, store: (name: Value, value: Value) => Raw): Dict => {
    const known = unknownResult?.keys ? withUnknownKeys(given, unknownResult.keys, unknownResult.cause) : given;
    return new Dict(Array.from(known, ([name, raw]) => [name, marked(name, store(name, raw as Value)) as Value]));
  };
  return effects.flatMap(({ effect, delegate }): PendingEffect[] => {
    switch (effect.kind) {
      case 'gathered-facts':
        return [{ effect: { ...effect, facts: facts(effect.facts, (_, value) => value) }, delegate }];
      case 'set-facts':
        return [
          {
            effect: { ...effect, facts: facts(effect.facts, (name, value) => storedFact(job.leaf, name, value)) },
            delegate,
          },
        ];
      case 'include-vars': {
        const isMarked = cause !== undefined || reader.basis.differsFromCheckMode;
        const vars = new Dict<Raw>(
          Array.from(effect.vars, ([name, raw]) => [name, isMarked ? marked(name, raw) : raw]),
        );
        return [{ effect: { ...effect, vars }, delegate }];
      }
      default:
        return cause === undefined ? [{ effect, delegate }] : [];
    }
  });
}
