import { didYouMean, UsageError, ValueError } from '../errors/index.js';
import { SETTINGS, type Setting } from './table.js';
import { type Origin, text } from './types.js';

/** `null` selects the default, overriding the environment and the file. */
type Choice = string | number | boolean | readonly string[] | null;

/** Settings that a caller chooses, under their names in `ansible.cfg`. */
export type Choices = Readonly<Record<string, Choice | undefined>>;

type Key = keyof typeof SETTINGS;

/** `name` is `section.key`, or the key alone if its section is `defaults` or no other section has it. */
export function keyOfSetting(name: string): Key {
  const keys = Object.keys(SETTINGS) as Key[];
  const having = (matches: (written: string) => boolean): Key[] =>
    keys.filter((key) => SETTINGS[key].ini.some(matches));
  const exact = having((written) => written === name || written === `defaults.${name}`);
  const [key, other] = exact.length > 0 ? exact : having((written) => written.endsWith(`.${name}`));
  if (key !== undefined && other === undefined) return key;
  const names = keys.flatMap((each) => SETTINGS[each].ini).map((written) => written.replace(/^defaults\./, ''));
  throw new UsageError('setting-unknown', `There is no setting '${name}'.`, { hint: didYouMean(name, names) });
}

export function readChoice({ type, fallback }: Setting<unknown>, choice: Choice, origin: Origin): unknown {
  if (choice === null) return fallback === undefined ? undefined : type(fallback, origin);
  // Quotes are stripped only from values in a file, so here they are part of the value.
  if (typeof choice !== 'object') return type === text ? String(choice) : type(String(choice), origin);
  const lists = ['', ...choice].map((item) => type(item, origin));
  if (lists.every(Array.isArray)) return lists.flat();
  throw new ValueError('setting-invalid', 'expected one value, not a list');
}
