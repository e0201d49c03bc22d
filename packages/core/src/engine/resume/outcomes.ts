import { TsibleError } from '../../errors/index.js';
import type { Loader } from '../../files/index.js';
import {
  Dict,
  decode,
  dictFromPlain,
  encode,
  type PlainObject,
  type Raw,
  Template,
  toText,
  Undefined,
  Vaulted,
  type Wire,
} from '../../values/index.js';
import { type Outcome, outcomeOf, type PendingEffect, registered, statusOf } from '../task/outcome.js';
import type { StepName, StoredOutcome } from './entries.js';
import type { Unwritten } from './unwritten.js';

const WITHHELD = new Undefined('withheld');

/** The fields of an effect or an inclusion that hold variables. */
const VARIABLES = ['facts', 'vars', 'data', 'loopVars'];

export interface Keeping {
  /** Those of the run, if the journal is not encrypted. They and the results of `no_log` are then left out. */
  readonly secrets: Unwritten | undefined;
  readonly result: boolean;
  readonly registered: boolean;
}

/** Only what later tasks can see is kept: a result that nothing refers to is not. */
export function storeOutcome(outcome: Outcome, keeping: Keeping): StoredOutcome {
  const { secrets } = keeping;
  const conceal = (raw: Raw): Raw =>
    secrets === undefined ? raw : outcome.noLog ? WITHHELD : withoutSecrets(raw, secrets);
  const withVariables = (fields: object): Dict<Raw> => {
    const dict: Dict<Raw> = dictFromPlain(fields as PlainObject);
    for (const name of VARIABLES) {
      const vars = dict.get(name);
      if (vars instanceof Dict)
        dict.set(name, new Dict<Raw>(Array.from(vars, ([key, value]) => [key, conceal(value)])));
    }
    return dict;
  };
  const inclusions = outcome.inclusions.map(withVariables);
  return {
    status: statusOf(outcome),
    isChanged: outcome.result.get('changed') === true,
    isIgnored: outcome.isIgnored,
    notify: outcome.notify,
    effects: outcome.effects.map(({ effect, delegate }) => ({ effect: encode(withVariables(effect)), delegate })),
    result: keeping.result ? encode(conceal(outcome.result)) : undefined,
    registered: keeping.registered ? encode(conceal(registered(outcome))) : undefined,
    inclusions:
      inclusions.length === 0
        ? undefined
        : encode(secrets === undefined ? inclusions : withoutSecrets(inclusions, secrets)),
  };
}

function withoutSecrets(raw: Raw, secrets: Unwritten): Raw {
  const isSecret = (item: Raw): boolean => {
    const text =
      item instanceof Template ? item.text : item instanceof Uint8Array ? Buffer.from(item).toString() : item;
    return typeof text === 'string' && secrets.mask(text) !== text;
  };
  if (Array.isArray(raw)) return raw.map((item) => withoutSecrets(item, secrets));
  if (!(raw instanceof Dict)) return isSecret(raw) ? WITHHELD : raw;
  if (raw.keys().some(isSecret)) return WITHHELD;
  return new Dict<Raw>(Array.from(raw, ([key, item]) => [key, withoutSecrets(item, secrets)]));
}

export function withheldError({ label }: StepName, name?: string): TsibleError {
  const what = name === undefined ? 'A secret result' : `'${name}'`;
  return new TsibleError(
    'journal-withheld',
    `${what} of the task ${label} is needed, and the journal had no key to keep it with.`,
    {
      hint: 'Run from the beginning, with a vault password or --journal-key-file; or give the variable with -e.',
    },
  );
}

/** What was withheld becomes a value that fails whatever reads it. */
export function restoreOutcome(stored: StoredOutcome, step: StepName, loader: Loader): Outcome {
  const unreadable = (): Raw =>
    new Vaulted('', () => {
      throw withheldError(step);
    });
  const restore = (wire: Wire): Raw => decode(wire, { trust: (data) => loader.trust(data), missing: unreadable });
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
    registered: stored.registered === undefined ? undefined : restore(stored.registered),
    inclusions: (restore(stored.inclusions ?? []) as Raw[]).map((inclusion) =>
      fieldsOf<Outcome['inclusions'][number]>(inclusion),
    ),
  };
}

export function isWithheld(wire: Wire | undefined): boolean {
  if (typeof wire !== 'object' || wire === null) return false;
  return 'undefined' in wire || Object.values(wire).some((inner) => isWithheld(inner as Wire));
}
