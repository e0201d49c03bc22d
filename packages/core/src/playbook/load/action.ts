import { FREE_FORM, parseKeyValues, withoutBuiltin } from '../../ansible-syntax/index.js';
import { didYouMean, type InstallAdvice, ParseError, type Position } from '../../errors/index.js';
import { positionOf, positionOfKey } from '../../files/index.js';
import { Dict, type Raw, Template, toText, trust, writtenText } from '../../values/index.js';
import { KEYWORDS, KEYWORDS_AT } from '../keywords.js';
import type { Context } from '../model.js';
import type { LoadEnvironment } from './environment.js';
import { invalid, kindOf, listAt, unknownKeyword } from './fields.js';

export interface Action {
  readonly action: string | Template;
  /** The action's name without `ansible.builtin.`, if the engine implements it and no module does. */
  readonly statement: Statement | undefined;
  readonly args: readonly Raw[];
  /** The task's key that holds the action. */
  readonly key: string;
}

const STATEMENTS = ['include', 'include_tasks', 'import_tasks', 'include_role', 'import_role', 'meta'] as const;
type Statement = (typeof STATEMENTS)[number];

const WINDOWS_MODULE = /(?:^|\.)win_|^(?:microsoft|chocolatey)\./;
const COMMANDS = /(?:^|\.)(?:win_)?(?:command|shell|script|raw)$/;
/** In a free-form command, only these `key=value` words are options. */
const COMMAND_OPTIONS = [
  'creates',
  'removes',
  'chdir',
  'executable',
  'warn',
  'stdin',
  'stdin_add_newline',
  'strip_empty_ends',
];

/** Finds the one key of a task that names what it does, and reads that action's arguments. */
export async function parseAction(task: Dict<Raw>, outer: Context, env: LoadEnvironment): Promise<Action> {
  const key = actionKey(task, env);
  const position = positionOf(task, key);
  const [written, ...values]: [string | Template, ...Raw[]] =
    key === 'action' || key === 'local_action' ? splitActionKeyword(task, key) : [key, task.get(key) ?? null];
  const statement = statementNamed(written);
  const search = [...listAt(task, 'collections').map(writtenText), ...outer.collections];
  const action = statement === undefined ? redirected(written, search, env) : written;
  if (typeof action === 'string' && statement === undefined && env.requireModules)
    await env.checkModule(action, search, positionOfKey(task, key)).catch((error: unknown) => {
      if (!(env.willRun && mayNeverRun(action, task, outer, error))) throw error;
    });
  const extra = task.get('args') ?? null;
  if (extra !== null && !(extra instanceof Dict) && !(extra instanceof Template)) {
    throw invalid(task, 'args', `'args' must be a mapping, not ${kindOf(extra)}.`);
  }
  return {
    action,
    statement,
    key,
    args: [
      ...(extra === null ? [] : [extra]),
      ...values.flatMap((value) => parseArguments(writtenText(action), value, position, env)),
    ],
  };
}

/** Whether a module that cannot be found may wait to fail until its task is reached. A misspelt name never waits. */
function mayNeverRun(action: string, task: Dict<Raw>, outer: Context, error: unknown): boolean {
  if (!(error instanceof ParseError) || error.code !== 'module-unknown') return false;
  if (WINDOWS_MODULE.test(action)) return true;
  // Only a collection's name shows that the module exists somewhere (`cli/exit-codes`).
  if (!/^(?!ansible\.(?:builtin|legacy)\.)\w+\.\w+\./.test(action)) return false;
  const isConditional = task.has('when') || outer.when.length > 0 || outer.isHandler;
  const isOptIn = [...outer.tags, ...listAt(task, 'tags').map(writtenText)].includes('never');
  return (isConditional || isOptIn) && !error.isMisspelt;
}

/** A collection may redirect a module's name to a module that tsible has. */
function redirected(action: string | Template, search: readonly string[], env: LoadEnvironment): string | Template {
  if (typeof action !== 'string' || !env.requireModules || env.modules.find(action) !== undefined) return action;
  const target = env.collections.redirect(action, search);
  return target !== undefined && env.modules.find(target) !== undefined ? target : action;
}

export function unknownModule(
  name: string,
  position: Position | undefined,
  names: Iterable<string>,
  { hint = '', notInstalled }: InstallAdvice,
): ParseError {
  // Only the last part of the name is compared, since a collection's prefix makes any two of its modules look similar.
  const suggestion = didYouMean(name.slice(name.lastIndexOf('.') + 1), [...names, ...STATEMENTS]);
  return new ParseError('module-unknown', `couldn't resolve module/action '${name}': tsible has no such module.`, {
    position,
    hint: `${suggestion ?? '`tsible-doc -l` lists its own, and the rest run through Ansible.'} ${hint}`.trim(),
    notInstalled,
    isMisspelt: suggestion !== undefined,
  });
}

function statementNamed(action: Raw): Statement | undefined {
  return STATEMENTS.find((name) => typeof action === 'string' && name === withoutBuiltin(action));
}

function actionKey(task: Dict<Raw>, env: LoadEnvironment): string {
  const isKeyword = (key: string): boolean =>
    (KEYWORDS_AT.handler.has(key) && !key.endsWith('action')) || key.startsWith('with_') || key === 'static';
  const isAction = (key: string): boolean =>
    /^(?:local_)?action$/.test(key) || statementNamed(key) !== undefined || env.modules.find(key) !== undefined;
  const keys = task
    .keys()
    .map(toText)
    .filter((key) => !isKeyword(key));
  const [first, second] = [...keys.filter(isAction), ...keys.filter((key) => !isAction(key))];
  if (first === undefined)
    throw invalid(task, undefined, 'no module/action detected in task.', 'A task needs a module, such as `debug:`.');
  if (second === undefined && !Object.hasOwn(KEYWORDS, first)) return first;
  if (second === undefined) return isAction(first) ? first : fail(unknownKeyword(task, first, 'task'));
  if (isAction(second)) {
    throw new ParseError('playbook-invalid', `conflicting action statements: ${first}, ${second}`, {
      position: positionOfKey(task, second),
      hint: "A task has one module. Start the next task with '- '.",
    });
  }
  const stray = isAction(first) || didYouMean(first, KEYWORDS_AT.task) === undefined ? second : first;
  if (env.settings.invalidKeywordFails || !isAction(first)) throw unknownKeyword(task, stray, 'task');
  env.warn(`Ignoring the invalid keyword '${stray}'.`, positionOfKey(task, stray));
  return first;
}

function fail(error: ParseError): never {
  throw error;
}

/** `action: copy src=a`, or `action: {module: copy, src: a}`: the name, then its arguments, weakest first. */
function splitActionKeyword(task: Dict<Raw>, key: string): [string | Template, ...Raw[]] {
  const value = task.get(key) ?? null;
  const line = value instanceof Dict ? (value.get('module') ?? null) : value;
  const [, name, rest = ''] = /^\s*((?:\{\{.*?\}\}|\S)+)\s*(.*)$/s.exec(line === null ? '' : writtenText(line)) ?? [];
  if (name === undefined) throw invalid(task, key, `'${key}' names no module.`);
  const retrust = (text: string): string | Template => (line instanceof Template ? trust(text, line.position) : text);
  if (!(value instanceof Dict)) return [retrust(name), retrust(rest)];
  const nested = value.get('args');
  const own = new Dict<Raw>([...value].filter(([option]) => option !== 'module' && option !== 'args'));
  return [retrust(name), own, rest === '' ? null : retrust(rest), nested instanceof Dict ? nested : null];
}

/**
 * A mapping is used as it is. Text is parsed as `key=value` words, and the remainder is free-form text or a template of
 * a mapping.
 */
export function parseArguments(
  action: string,
  value: Raw,
  position: Position | undefined,
  env: LoadEnvironment,
): Raw[] {
  if (value === null) return [];
  if (value instanceof Dict) return [value];
  if (typeof value !== 'string' && !(value instanceof Template)) {
    throw new ParseError(
      'playbook-invalid',
      `The arguments of '${action}' must be a mapping or text, not ${kindOf(value)}.`,
      {
        position,
        hint: Array.isArray(value) ? "Remove the '- ' before each argument." : 'Put quotes around the value.',
      },
    );
  }
  const text = writtenText(value);
  const isTrusted = value instanceof Template || trust(text) === text;
  const retrust = (part: string): Raw => (isTrusted ? env.loader.trustText(part, position) : part);
  const { pairs, rest } = parseKeyValues(
    text,
    COMMANDS.test(action) ? (key) => COMMAND_OPTIONS.includes(key) : undefined,
  );
  const args = new Dict<Raw>(Array.from(pairs, ([key, part]) => [key, retrust(part)]));
  if (rest.trim() === '') return [args];
  const freeForm = retrust(COMMANDS.test(action) ? rest : rest.trim());
  const takesText = statementNamed(action) !== undefined || env.modules.find(action)?.freeForm !== undefined;
  return !takesText && freeForm instanceof Template && /^\{\{.*\}\}$/s.test(freeForm.text)
    ? [freeForm, args]
    : [args.set(FREE_FORM, freeForm)];
}
