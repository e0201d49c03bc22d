import { type Position, TsibleError, UnreachableError } from '../../errors/index.js';
import { type Fault, faultOf, type ResultEvent, type Status } from '../../events/index.js';
import { type Effect, ModuleError } from '../../module/index.js';
import { Dict, dictFromPlain, isTruthy, type Raw, toText } from '../../values/index.js';

export interface PendingEffect {
  readonly effect: Effect | { readonly kind: 'gathered-facts'; readonly facts: Dict };
  /** The host that gets the facts instead, under `delegate_facts`. */
  readonly delegate: string | undefined;
}

/**
 * The outcome of a task or a loop item. Its effects are data, and are committed when every host has finished the task.
 */
export interface TaskOutcome {
  readonly result: Dict;
  /** The module's arguments, once they are rendered. */
  readonly args: Dict | undefined;
  readonly fault: Fault | undefined;
  /** The failure is an error in the playbook, so `failed_when` and `until` do not apply. */
  readonly isPlaybookError: boolean;
  readonly effects: readonly PendingEffect[];
  readonly notify: readonly string[];
  readonly delegate: ResultEvent['delegate'];
  readonly noLog: boolean;
  readonly isShown: boolean;
  readonly showsDiff: boolean;
  readonly isIgnored: boolean;
  /** For a loop, the outcomes of its items. */
  readonly items: readonly TaskOutcome[];
  /** For an include, the files or roles to load. */
  readonly inclusions: readonly Inclusion[];
  /** The value for `register`, if the outcome was replayed from a journal. */
  readonly registeredValue?: Raw | undefined;
  /** Under `--plan`: marks what is not plainly known in the value for `register`. */
  readonly provisional?: ((result: Dict<Raw>) => Raw) | undefined;
  /** Under `--plan`: the task may report a change, and then notifies its handlers. */
  readonly mayChange?: boolean;
}

export interface Inclusion {
  readonly args: Dict;
  readonly loopVars: Dict;
  readonly label?: string | undefined;
}

/** What Ansible puts under `exception` in a failed result. */
export const NO_TRACEBACK = '(traceback unavailable)';

export function outcomeOf(result: Dict): TaskOutcome {
  return {
    result,
    args: undefined,
    fault: undefined,
    isPlaybookError: false,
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

/**
 * Turns an error into a failed or unreachable outcome. An error that is not a `TsibleError` is reported as a bug in
 * tsible.
 */
export function failure(thrown: unknown, position: Position | undefined): TaskOutcome {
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

export function statusOf({ result, items }: TaskOutcome): Status {
  const has = (key: string): boolean => isTruthy(result.get(key) ?? false);
  if (has('unreachable')) return 'unreachable';
  // `failed_when` decides, even after the retries have run out (`flow/until-in-loops`).
  const isFailed =
    items.length > 0
      ? items.some((item) => statusOf(item) === 'failed')
      : has(result.has('failed_when_result') ? 'failed_when_result' : 'failed');
  if (isFailed) return 'failed';
  if (has('skipped')) return 'skipped';
  return has('changed') ? 'changed' : 'ok';
}

/** The value that `register` stores. For `include_vars`, its templates are left unrendered. */
export function registeredValue({ result, items, effects: [first], provisional }: TaskOutcome): Raw {
  const stored = new Dict<Raw>(result);
  if (items.length > 0) stored.set('results', items.map(registeredValue));
  else if (first?.effect.kind === 'include-vars') stored.set('ansible_facts', first.effect.vars);
  return provisional === undefined ? stored : provisional(stored);
}

/** The outcome's fault. One is made from `msg` if the module returned `failed` and threw nothing. */
export function faultIn({ fault, result }: TaskOutcome, position: Position | undefined): Fault {
  return (
    fault ?? faultOf(new TsibleError('task-failed', toText(result.get('msg') || 'The task failed.'), { position }))
  );
}
