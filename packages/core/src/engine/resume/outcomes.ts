import { TsibleError } from '../../errors/index.js';
import type { Loader } from '../../files/index.js';
import {
  Dict,
  decode,
  dictFromPlain,
  type EncodedValue,
  encode,
  type PlainObject,
  type Raw,
  toText,
  Vaulted,
} from '../../values/index.js';
import { withFactsJoined } from '../play/effects.js';
import { outcomeOf, type PendingEffect, registeredValue, statusOf, type TaskOutcome } from '../task/outcome.js';
import type { StepName, StoredOutcome } from './entries.js';

/** Stores only what later tasks can see. A result that is not registered or rescued is dropped. */
export function storeOutcome(
  outcome: TaskOutcome,
  keeps: { readonly result: boolean; readonly registered: boolean },
): StoredOutcome {
  const encodeFields = (fields: object): EncodedValue => encode(dictFromPlain(fields as PlainObject));
  return {
    status: statusOf(outcome),
    isChanged: outcome.result.get('changed') === true,
    isIgnored: outcome.isIgnored,
    notify: outcome.notify,
    effects: withFactsJoined(outcome.effects).map(({ effect, delegate }) => ({
      effect: encodeFields(effect),
      delegate,
    })),
    result: keeps.result ? encode(outcome.result) : undefined,
    registered: keeps.registered ? encode(registeredValue(outcome)) : undefined,
    inclusions: outcome.inclusions.length === 0 ? undefined : outcome.inclusions.map(encodeFields),
  };
}

/** Format 1 left secrets out of a journal that had no key. */
export function withheldError({ label }: StepName, name?: string): TsibleError {
  const what = name === undefined ? 'A secret result' : `'${name}'`;
  return new TsibleError(
    'journal-withheld',
    `${what} of the task ${label} is needed, and the journal had no key to keep it with.`,
    {
      hint: 'Run from the beginning, or give the variable with -e.',
    },
  );
}

/** A secret that format 1 left out is restored as a value that throws when it is read. */
export function restoreOutcome(stored: StoredOutcome, step: StepName, loader: Loader): TaskOutcome {
  const unreadable = (): Raw =>
    new Vaulted('', () => {
      throw withheldError(step);
    });
  const restore = (wire: EncodedValue): Raw =>
    decode(wire, { trust: (data) => loader.trust(data), missing: unreadable });
  const fieldsOf = <T>(raw: Raw): T =>
    Object.fromEntries(Array.from(raw as Dict<Raw>, ([key, value]) => [toText(key), value])) as T;
  const { status, isChanged, isIgnored, notify } = stored;
  const result = stored.result === undefined ? undefined : restore(stored.result);
  const bare = Dict.from({
    changed: isChanged,
    ...(status === 'ok' || status === 'changed' ? {} : { [status]: true }),
  });
  return {
    ...outcomeOf(result instanceof Dict ? (result as Dict) : bare),
    isIgnored,
    notify,
    effects: stored.effects
      .map(({ effect, delegate }) => ({
        effect: fieldsOf<PendingEffect['effect']>(restore(effect)),
        delegate,
        isWhole: !isWithheld(effect),
      }))
      .filter(({ effect, isWhole }) => isWhole || effect.kind !== 'set-stats'),
    registeredValue: stored.registered === undefined ? undefined : restore(stored.registered),
    inclusions: (restore(stored.inclusions ?? []) as Raw[]).map((inclusion) =>
      fieldsOf<TaskOutcome['inclusions'][number]>(inclusion),
    ),
  };
}

export function isWithheld(wire: EncodedValue | undefined): boolean {
  if (typeof wire !== 'object' || wire === null) return false;
  return 'undefined' in wire || Object.values(wire).some((inner) => isWithheld(inner as EncodedValue));
}
