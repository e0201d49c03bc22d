import { resolve } from 'node:path';
import { didYouMean, ValueError } from '../errors/index.js';
import { expandHome } from '../files/index.js';
import { expandVariables } from '../text/index.js';
import { parseBoolean } from '../values/index.js';

/** What a relative path in a setting is relative to: the folder of `ansible.cfg`, or the current one. */
export interface Origin {
  readonly directory: string;
  /** What `{{CWD}}` in a path stands for. */
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export type SettingType<T> = (text: string, origin: Origin) => T;

export const text: SettingType<string> = (value) => value.replace(/^(["'])(.*)\1$/s, '$2');

export const verbatim: SettingType<string> = (value) => value;

const COMMENT_HINT = "A comment after a value starts with ';'.";

export const boolean: SettingType<boolean> = (value, origin) => {
  const parsed = parseBoolean(text(value.replace(/\s+#.*/, ''), origin));
  if (parsed === undefined) throw new ValueError('setting-invalid', `expected true or false, not '${value}'`);
  if (!parsed || !value.includes('#')) return parsed;
  throw new ValueError('setting-invalid', `Ansible reads '${value}' as false`, { hint: COMMENT_HINT });
};

export const integer: SettingType<number> = (value, origin) => {
  if (/^\s*[+-]?\d+\s*$/.test(text(value, origin))) return Number(text(value, origin));
  const hint = value.includes('#') ? COMMENT_HINT : undefined;
  throw new ValueError('setting-invalid', `expected a whole number, not '${value}'`, { hint });
};

export const list: SettingType<readonly string[]> = (value, origin) =>
  value
    .split(',')
    .map((item) => text(item.trim(), origin))
    .filter((item) => item !== '');

export const path: SettingType<string> = (value, origin) => {
  const written = text(value.trim(), origin).replaceAll('{{CWD}}', () => origin.cwd);
  const expanded = expandVariables(written, origin.env);
  return resolve(origin.directory, expandHome(expanded, origin.env.HOME));
};

export function paths(separator: ':' | ','): SettingType<readonly string[]> {
  return (value, origin) =>
    text(value, origin)
      .split(separator)
      .filter((item) => item.trim() !== '')
      .map((item) => path(item.trim(), origin));
}

export function wordOrPath(...words: readonly string[]): SettingType<string> {
  return (value, origin) => (words.includes(text(value, origin)) ? text(value, origin) : path(value, origin));
}

export function choice<const C extends string>(...choices: readonly C[]): SettingType<C> {
  return (value, origin) => {
    const chosen = choices.find((candidate) => candidate === text(value, origin));
    if (chosen !== undefined) return chosen;
    throw new ValueError('setting-invalid', `expected one of ${choices.join(', ')}, not '${value}'`, {
      hint: didYouMean(value, choices),
    });
  };
}
