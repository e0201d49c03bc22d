import { type Position, TsibleError, UnreachableError } from '../../errors/index.js';
import { type Fault, faultOf, type ResultEvent, type Status } from '../../events/index.js';
import { type Effect, ModuleError } from '../../module/index.js';
import { Dict, dictFromPlain, isTruthy, type Raw, toText } from '../../values/index.js';

export interface PendingEffect {
  readonly effect: Effect | { readonly kind: 'gathered-facts'; readonly facts: Dict };
  /** The host that gets the facts instead, under `delegate_facts`. */
  readonly delegate: string | undefined;
}

/** What a task or a loop item came to. Its effects are data, to be committed when every host is done. */
export interface Outcome {
  readonly result: Dict;
  /** The module's arguments, once they are rendered. */
  readonly args: Dict | undefined;
  readonly fault: Fault | undefined;
  /** It failed for a mistake in the project, which neither `failed_when` nor `until` can mend. */
  readonly isMistake: boolean;
  readonly effects: readonly PendingEffect[];
  readonly notify: readonly string[];
  readonly delegate: ResultEvent['delegate'];
  readonly noLog: boolean;
  readonly isShown: boolean;
  readonly showsDiff: boolean;
  readonly isIgnored: boolean;
  /** The outcomes that it sums up, if it is that of a loop. */
  readonly items: readonly Outcome[];
  /** What an include has asked for. */
  readonly inclusions: readonly Inclusion[];
  /** What `register` stores, if it comes from a journal. */
  readonly registered?: Raw | undefined;
}

export interface Inclusion {
  readonly args: Dict;
  readonly loopVars: Dict;
  readonly label?: string | undefined;
}

/** What Ansible puts under `exception` in a failed result. */
export const NO_TRACEBACK = '(traceback unavailable)';

export function outcomeOf(result: Dict): Outcome {
  return {
    result,
    args: undefined,
    fault: undefined,
    isMistake: false,
    effects: [],
    notify: [],
    delegate: undefined,
    noLog: false,
    isShown: false,
    showsDiff: false,
    isIgnored: false,
    items: [],
    inclusions: [],
  };
}

/** The outcome of an error. One that is not tsible's own is a bug: it fails this host's task and says so. */
export function failure(thrown: unknown, position: Position | undefined): Outcome {
  const error =
    thrown instanceof TsibleError
      ? thrown
      : new TsibleError('internal', `A bug in tsible: ${String(thrown)}`, { cause: thrown });
  error.position ??= position;
  const result = dictFromPlain({
    changed: false,
    msg: error.message,
    ...(error instanceof ModuleError ? error.result : {}),
  });
  return {
    ...outcomeOf(result.set(error instanceof UnreachableError ? 'unreachable' : 'failed', true)),
    fault: faultOf(error),
  };
}

export function statusOf({ result, items }: Outcome): Status {
  const has = (key: string): boolean => isTruthy(result.get(key) ?? false);
  if (has('unreachable')) return 'unreachable';
  // `failed_when` has the last word, also over retries that ran out (`flow/until-in-loops`).
  const isFailed =
    items.length > 0
      ? items.some((item) => statusOf(item) === 'failed')
      : has(result.has('failed_when_result') ? 'failed_when_result' : 'failed');
  if (isFailed) return 'failed';
  if (has('skipped')) return 'skipped';
  return has('changed') ? 'changed' : 'ok';
}

/** What `register` stores: the result, with the templates of `include_vars` still to be rendered. */
export function registered({ result, items, effects: [first] }: Outcome): Dict<Raw> {
  const stored = new Dict<Raw>(result);
  if (items.length > 0) return stored.set('results', items.map(registered));
  return first?.effect.kind === 'include-vars' ? stored.set('ansible_facts', first.effect.vars) : stored;
}

/** A module may fail by its result alone. */
export function faultIn({ fault, result }: Outcome, position: Position | undefined): Fault {
  return (
    fault ?? faultOf(new TsibleError('task-failed', toText(result.get('msg') || 'The task failed.'), { position }))
  );
}
