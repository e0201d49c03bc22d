import { isVariableName, VARIABLE_NAME_HINT } from '../../ansible-syntax/index.js';
import { didYouMean, ParseError, TsibleError } from '../../errors/index.js';
import { mergeDefinitions, positionOf, positionOfKey, type Warn } from '../../files/index.js';
import { asWritten, Dict, Expression, type Raw, Template, toText, typeName, writtenText } from '../../values/index.js';
import { KEYWORDS, KEYWORDS_AT, type Level } from '../keywords.js';
import type { Condition } from '../model.js';

const REPLACED: Readonly<Record<string, string>> = {
  sudo: 'become',
  sudo_user: 'become_user',
  su: 'become',
  su_user: 'become_user',
  always_run: 'check_mode: false',
  first_available_file: 'with_first_found',
};

export function invalid(
  data: Dict<Raw> | readonly Raw[],
  member: string | number | undefined,
  message: string,
  hint?: string,
): ParseError {
  return new ParseError('playbook-invalid', message, { position: positionOf(data, member), hint });
}

export function unknownKeyword(data: Dict<Raw>, key: string, level: Level): ParseError {
  const what =
    level === 'include' ? 'a dynamic include' : level === 'import_playbook' ? 'import_playbook' : `a ${level}`;
  return new ParseError('keyword-unknown', `'${key}' is not a valid keyword for ${what}.`, {
    position: positionOfKey(data, key),
    hint: keywordHint(key, level),
  });
}

function keywordHint(key: string, level: Level): string | undefined {
  if (Object.hasOwn(REPLACED, key)) return `Ansible replaced it with '${REPLACED[key]}'.`;
  if (level === 'include' && KEYWORDS_AT.task.has(key)) return "Put it under 'apply', or use an import.";
  const { levels } = Object.entries(KEYWORDS).find(([name]) => name === key)?.[1] ?? {};
  return levels === undefined
    ? didYouMean(key, KEYWORDS_AT[level])
    : `It belongs on a ${levels[0]}. Check the indentation.`;
}

export function checkKeywords(data: Dict<Raw>, level: Level, also: readonly string[] = []): void {
  const key = data
    .keys()
    .map(toText)
    .find((name) => !KEYWORDS_AT[level].has(name) && !also.includes(name));
  if (key !== undefined) throw unknownKeyword(data, key, level);
}

export function kindOf(raw: Raw): string {
  const name = typeName(asWritten(raw));
  return { str: 'text', dict: 'a mapping', list: 'a list', NoneType: 'empty', bool: 'a boolean' }[name] ?? 'a number';
}

/** A keyword that takes one value or a list of them. */
export function listAt(data: Dict<Raw>, key: string): readonly Raw[] {
  const value = data.get(key) ?? [];
  return Array.isArray(value) ? value : [value];
}

export function strictListAt(data: Dict<Raw>, key: string): readonly Raw[] {
  const value = data.get(key) ?? [];
  if (Array.isArray(value)) return value;
  throw invalid(data, key, `'${key}' must be a list, not ${kindOf(value)}.`, "Start each entry with '- '.");
}

export function mappingAt(data: Dict<Raw>, key: string): Dict<Raw> {
  const value = data.get(key) ?? new Dict<Raw>();
  if (value instanceof Dict) return value;
  throw invalid(data, key, `'${key}' must be a mapping, not ${kindOf(value)}.`);
}

export function conditionsAt(data: Dict<Raw>, key: string): Condition[] {
  const written = data.get(key);
  return listAt(data, key).map((item, index): Condition => {
    const position = Array.isArray(written) ? positionOf(written, index) : positionOf(data, key);
    if (typeof item === 'boolean') return item;
    if (item instanceof Dict) {
      throw new ParseError('playbook-invalid', 'A condition must be text, not a mapping.', {
        position,
        hint: "Put quotes around a condition that contains ': '.",
      });
    }
    return new Expression(writtenText(item ?? ''), item instanceof Template ? item.position : position);
  });
}

export function varsAt(data: Dict<Raw>, deprecated: Warn): Dict<Raw> {
  const written = data.get('vars');
  if (!Array.isArray(written)) return checkNames(mappingAt(data, 'vars'));
  deprecated("'vars' is given as a list; Ansible 2.18 and later want a mapping.", positionOf(data, 'vars'));
  return mergeDefinitions(
    written.map((item, index) => {
      if (item instanceof Dict) return checkNames(item);
      throw invalid(written, index, `Each entry of 'vars' must be a mapping, not ${kindOf(item)}.`);
    }),
  );
}

function checkNames(vars: Dict<Raw>): Dict<Raw> {
  const name = vars.keys().find((key) => !isVariableName(key));
  if (name === undefined) return vars;
  throw new TsibleError('variable-name', `Invalid variable name '${toText(name)}'.`, {
    position: positionOfKey(vars, name),
    hint: VARIABLE_NAME_HINT,
  });
}
