import { didYouMean, UsageError, ValueError } from '../errors/index.js';
import { SETTINGS, type Setting } from './table.js';
import { type Origin, text } from './types.js';

/** `null` selects the default, overriding the environment and the file. */
type Choice = string | number | boolean | readonly string[] | null;

/** Settings that a caller chooses, under their names in `ansible.cfg`. */
export type Choices = Readonly<Record<string, Choice | undefined>>;

type Key = keyof typeof SETTINGS;

const KEYS_BY_WRITTEN_NAME = new Map<string, [Key, ...Key[]]>();
for (const key of Object.keys(SETTINGS) as Key[]) {
  for (const written of SETTINGS[key].ini)
    KEYS_BY_WRITTEN_NAME.set(written, [key, ...(KEYS_BY_WRITTEN_NAME.get(written) ?? [])]);
}

/**
 * The settings that a name sets, which is one for nearly every name. `name` is `section.key`, or the key alone if its
 * section is `defaults` or no other section has it.
 */
export function keysOfSetting(name: string): readonly [Key, ...Key[]] {
  const exact = KEYS_BY_WRITTEN_NAME.get(name) ?? KEYS_BY_WRITTEN_NAME.get(`defaults.${name}`);
  if (exact !== undefined) return exact;
  const matching = [...KEYS_BY_WRITTEN_NAME].filter(([written]) => written.endsWith(`.${name}`));
  const [key, other] = new Set(matching.flatMap(([, keys]) => keys));
  if (key !== undefined && other === undefined) return [key];
  const names = Array.from(KEYS_BY_WRITTEN_NAME.keys(), (written) => written.replace(/^defaults\./, ''));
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
