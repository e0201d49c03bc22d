import { FREE_FORM, isVariableName, VARIABLE_NAME_HINT } from '../../ansible-syntax/index.js';
import { didYouMean, TsibleError } from '../../errors/index.js';
import { positionOf, positionOfKey } from '../../files/index.js';
import { Dict, mergeVariables, type Raw, toText, writtenText } from '../../values/index.js';
import { KEYWORDS_AT } from '../keywords.js';
import { type Context, type Include, META_ACTIONS, type Meta, type Statement, type Task } from '../model.js';
import { roleArguments } from '../roles/request.js';
import type { Action } from './action.js';
import { extendContext } from './context.js';
import type { Loading } from './environment.js';
import { checkKeywords, conditionsAt, invalid, listAt, mappingAt, unknownKeyword, varsAt } from './fields.js';
import { parseLoop } from './loop.js';

const UNCONDITIONAL: readonly Meta['operation'][] = ['noop', 'refresh_inventory', 'reset_connection'];

/** An entry of a task list, with its action already parsed. */
export interface TaskSource extends Action {
  readonly data: Dict<Raw>;
  readonly outer: Context;
}

export async function loadTask(entry: TaskSource, loading: Loading): Promise<Task> {
  const { data, outer, key } = entry;
  if (data.has('listen') && !outer.isHandler) throw unknownKeyword(data, 'listen', 'task');
  if (data.has('static')) throw unknownKeyword(data, 'static', 'task');
  const own = await extendContext(outer, data, loading);
  const context = key === 'local_action' ? { ...own, keywords: { ...own.keywords, delegate_to: ['localhost'] } } : own;
  return {
    ...commonFields(entry, context),
    kind: 'task',
    changedWhen: conditionsAt(data, 'changed_when'),
    failedWhen: conditionsAt(data, 'failed_when'),
    until: conditionsAt(data, 'until'),
  };
}

export async function loadMeta(entry: TaskSource, loading: Loading): Promise<Meta> {
  const { data, key, outer } = entry;
  const written = writtenText(literalArguments(entry).get(FREE_FORM) ?? '');
  const operation = META_ACTIONS.find((name) => name === written);
  if (operation === undefined) {
    throw new TsibleError('meta-unknown', `'${written}' is not a meta action.`, {
      position: positionOf(data, key),
      hint: didYouMean(written, META_ACTIONS),
    });
  }
  if (operation === 'end_role' && (outer.role === undefined || outer.isHandler))
    throw invalid(data, key, "'end_role' can be used only in the tasks of a role.");
  if (operation === 'flush_handlers' && outer.isHandler)
    throw invalid(data, key, "'flush_handlers' cannot be used as a handler.");
  const own = await extendContext(outer, data, loading);
  const ignoresWhen = UNCONDITIONAL.includes(operation) && own.when.length > 0;
  if (ignoresWhen) loading.env.warn(`'when' has no effect on the meta action ${operation}.`, positionOf(data, key));
  return { ...commonFields(entry, ignoresWhen ? { ...own, when: [] } : own), kind: 'meta', operation };
}

export async function loadInclude(entry: TaskSource, loading: Loading): Promise<Include> {
  const { data, outer, statement } = entry;
  const isLegacy = statement === 'include';
  const written = literalArguments(entry);
  const apply = mappingAt(written, 'apply');
  written.delete('apply');
  checkKeywords(apply, 'block');
  if (!isLegacy) checkIncludeKeywords(entry, loading);
  const { file, vars } = statement === 'include_role' ? { file: undefined, vars: [] } : fileArguments(entry, written);
  const args = file === undefined ? roleArguments(written, positionOf(data, entry.key)) : Dict.of<Raw>(['file', file]);
  const context = await extendContext(
    { ...outer, includeVars: [...outer.includeVars, ...vars] },
    data,
    loading,
    'includeVars',
  );
  return {
    ...commonFields({ ...entry, args: [args] }, context),
    kind: 'include',
    vars: entryVars(entry, loading),
    of: file === undefined ? 'role' : 'tasks',
    isLegacy,
    inner: {
      ...outer,
      includeVars: context.includeVars,
      collections: context.collections,
      staticFrom: outer.files.length,
    },
    apply,
  };
}

/** The file that an import or include names. The old `include` also took variables among its arguments. */
export function fileArguments({ data, key, statement }: TaskSource, args: Dict<Raw>): { file: Raw; vars: Dict<Raw>[] } {
  const file = args.get('file') ?? args.get(FREE_FORM) ?? null;
  if (file === null) throw invalid(data, key, `'${key}' needs the name of a file.`);
  const others = new Dict<Raw>([...args].filter(([name]) => name !== 'file' && name !== FREE_FORM));
  if (others.size === 0) return { file, vars: [] };
  if (statement === 'include') return { file, vars: [others] };
  throw invalid(
    data,
    key,
    `'${toText(others.keys()[0] ?? '')}' is not an option of ${statement}.`,
    "Pass variables under 'vars'.",
  );
}

/** The arguments of an action that the engine implements. Their names must be known at load time. */
export function literalArguments({ args, data, key }: TaskSource): Dict<Raw> {
  return mergeVariables(
    args.map((layer) => {
      if (layer instanceof Dict) return layer;
      throw invalid(data, key, `The arguments of '${key}' cannot be given as one template.`);
    }),
  );
}

export function entryVars({ data }: TaskSource, { env }: Loading): Dict<Raw> {
  return varsAt(data, env.deprecated);
}

function checkIncludeKeywords({ data, key, outer }: TaskSource, { env }: Loading): void {
  const isAllowed = (name: string): boolean =>
    KEYWORDS_AT.include.has(name) || name === key || name.startsWith('with_') || (outer.isHandler && name === 'listen');
  for (const name of data
    .keys()
    .map(toText)
    .filter((candidate) => !isAllowed(candidate))) {
    if (env.settings.invalidKeywordFails) throw unknownKeyword(data, name, 'include');
    env.warn(`Ignoring the keyword '${name}', which a dynamic include does not take.`, positionOfKey(data, name));
  }
}

function commonFields({ data, action, args }: TaskSource, context: Context): Statement {
  const register = data.get('register') ?? undefined;
  if (register !== undefined && !isVariableName(register)) {
    throw invalid(data, 'register', `Invalid variable name '${writtenText(register)}'.`, VARIABLE_NAME_HINT);
  }
  const name: Raw | undefined = data.get('name') ?? undefined;
  return {
    written: data,
    name,
    action,
    args,
    context,
    position: positionOf(data),
    loop: parseLoop(data),
    register,
    listen: listAt(data, 'listen'),
  };
}
