import { dirname } from 'node:path';
import { ParseError, placed, TsibleError } from '../../errors/index.js';
import { positionOf, positionOfKey } from '../../files/index.js';
import {
  asWritten,
  Dict,
  mergeVariables,
  parseBoolean,
  type Raw,
  Template,
  toText,
  type Value,
} from '../../values/index.js';
import type { Block, Context, Include, Step } from '../model.js';
import { loadNamedRole } from '../roles/load.js';
import { requestFromArguments, roleArguments } from '../roles/request.js';
import { parseAction } from './action.js';
import { enteredAt, extendContext } from './context.js';
import type { Loading } from './environment.js';
import { checkKeywords, invalid, kindOf, listAt, strictListAt } from './fields.js';
import { checkLookup, parseLoop } from './loop.js';
import { checkOrRecover, recover } from './recover.js';
import {
  entryVars,
  fileArguments,
  literalArguments,
  loadInclude,
  loadMeta,
  loadTask,
  type TaskSource,
} from './statement.js';
import { findTaskFile, openTaskFile } from './task-files.js';

/** A list of tasks and blocks. Imports are replaced by what they import. */
export async function loadSteps(entries: readonly Raw[], outer: Context, loading: Loading): Promise<Step[]> {
  const steps: Step[] = [];
  for (const [index, data] of entries.entries()) {
    if (!(data instanceof Dict))
      throw invalid(
        entries,
        index,
        `A task must be a mapping, not ${kindOf(data)}.`,
        "Write it as 'module: arguments'.",
      );
    try {
      const isBlock = data.has('block') || data.has('rescue') || data.has('always');
      if (isBlock) steps.push(await loadBlock(data, outer, loading));
      else steps.push(...(await loadEntry({ ...(await parseAction(data, outer, loading.env)), data, outer }, loading)));
    } catch (error) {
      recover(placed(error, positionOf(entries, index)), loading.env, loading.play, data);
    }
  }
  return steps;
}

export function loadTaskFile(path: string, outer: Context, loading: Loading): Promise<Step[]> {
  const { entries, context } = openTaskFile(path, outer, loading);
  return loadSteps(entries, context, loading);
}

/** The file or role name that an include resolves to, which is what its `included:` line shows. */
export function includeTarget(include: Include, args: Dict, loading: Loading): string {
  return include.of === 'role'
    ? toText(args.get('name') ?? '')
    : findTaskFile(toText(args.get('file') ?? ''), include.context, loading, 'include');
}

/** The steps of a dynamic include, for its rendered arguments and the variables of one loop item. */
export async function loadIncluded(include: Include, args: Dict, loopVars: Dict, loading: Loading): Promise<Step[]> {
  const inner = { ...include.inner, includeVars: [...include.inner.includeVars, loopVars] };
  const context = await extendContext(enteredAt(inner, include.position), appliedKeywords(include, args), loading);
  if (include.of === 'tasks') {
    const writtenFolder = dirname(toText(args.get('file') ?? ''));
    return loadTaskFile(includeTarget(include, args, loading), { ...context, writtenFolder }, loading);
  }
  const request = requestFromArguments(args, {
    context,
    position: include.position,
    entryVars: mergeVariables([include.vars, loopVars]),
    isPublic: false,
  });
  return loadNamedRole(request, loading, loadTaskFile);
}

/**
 * The keywords of `apply` that are rendered with the include's arguments. `when` is excluded, since rendering could
 * turn a host's text into a condition.
 */
export function templatesToApply({ apply }: Include): Dict<Raw> {
  return new Dict([...apply].filter(([name, raw]) => name !== 'when' && holdsTemplate(raw)));
}

function holdsTemplate(raw: Raw): boolean {
  if (raw instanceof Dict) return raw.values().some(holdsTemplate);
  return Array.isArray(raw) ? raw.some(holdsTemplate) : raw instanceof Template;
}

function appliedKeywords(include: Include, args: Dict): Dict<Raw> {
  const rendered = args.get('apply');
  if (!(rendered instanceof Dict)) return include.apply;
  const templates = templatesToApply(include);
  return new Dict<Raw>([...[...include.apply].filter(([name]) => !templates.has(name)), ...rendered]);
}

async function loadBlock(data: Dict<Raw>, outer: Context, loading: Loading): Promise<Block> {
  checkOrRecover(loading.env, () => checkKeywords(data, 'block'));
  if (
    strictListAt(data, 'block').length === 0 &&
    (!data.has('block') || listAt(data, 'rescue').length + listAt(data, 'always').length > 0)
  )
    throw invalid(data, undefined, "'rescue' and 'always' cannot be used without 'block'.", 'Check the indentation.');
  const context = await extendContext(outer, data, loading);
  const section = (key: string): Promise<Step[]> => loadSteps(strictListAt(data, key), context, loading);
  return {
    kind: 'block',
    body: await section('block'),
    rescue: await section('rescue'),
    always: await section('always'),
  };
}

async function loadEntry(entry: TaskSource, loading: Loading): Promise<Step[]> {
  if (loading.env.requireModules) await checkLookup(entry.data, loading.env);
  switch (entry.statement) {
    case undefined:
      return [await loadTask(entry, loading)];
    case 'meta':
      return [await loadMeta(entry, loading)];
    case 'include_tasks':
    case 'include_role':
      return [await loadInclude(entry, loading)];
    case 'import_tasks':
      return importTasks(entry, loading);
    case 'import_role':
      return importRole(entry, loading);
    case 'include':
      loading.env.deprecated(
        "'include' was removed in Ansible 2.16; use import_tasks or include_tasks.",
        positionOfKey(entry.data, entry.key),
      );
      return isStatic(entry) ? importTasks(entry, loading) : [await loadInclude(entry, loading)];
  }
}

/** The old `include` was an import wherever it could be one. */
function isStatic(entry: TaskSource): boolean {
  const forced = parseBoolean(asWritten(entry.data.get('static') ?? null));
  const { file } = fileArguments(entry, literalArguments(entry));
  return forced ?? (parseLoop(entry.data) === undefined && !(file instanceof Template) && entry.outer.staticFrom === 0);
}

async function importTasks(entry: TaskSource, loading: Loading): Promise<Step[]> {
  const { file, vars } = fileArguments(entry, literalArguments(entry));
  const context = await importContext(
    { ...entry, outer: { ...entry.outer, includeVars: [...entry.outer.includeVars, ...vars] } },
    loading,
  );
  const name = toText(await renderImport(file, context, loading));
  const path = findTaskFile(name, context, loading, 'import');
  return loadTaskFile(path, { ...context, writtenFolder: dirname(name) }, loading);
}

async function importRole(entry: TaskSource, loading: Loading): Promise<Step[]> {
  const position = positionOf(entry.data, entry.key);
  const context = await importContext(entry, loading);
  const args = await renderImport(roleArguments(literalArguments(entry), position), context, loading);
  const isPublic = !loading.env.settings.privateRoleVars;
  const request = requestFromArguments(args as Dict, {
    context,
    position,
    entryVars: entryVars(entry, loading),
    isPublic,
  });
  return loadNamedRole(request, loading, loadTaskFile);
}

function importContext({ data, outer, key, statement }: TaskSource, loading: Loading): Promise<Context> {
  if (parseLoop(data) !== undefined) {
    throw invalid(
      data,
      key,
      `An import cannot have a loop.`,
      `Use ${statement === 'import_role' ? 'include_role' : 'include_tasks'} instead.`,
    );
  }
  return extendContext(
    enteredAt(outer, positionOf(data)),
    data,
    loading,
    statement === 'include' ? 'includeVars' : 'vars',
  );
}

async function renderImport(raw: Raw, context: Context, { env, play }: Loading): Promise<Value> {
  try {
    return await env.renderStatic(raw, play, context);
  } catch (error) {
    if (!(error instanceof TsibleError) || error.code !== 'undefined') throw error;
    const hint =
      "An import is resolved before the play runs, so it cannot use a host's variables or facts. Use an include.";
    throw new ParseError(error.code, error.message, { position: error.position, hint });
  }
}
