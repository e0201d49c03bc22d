import type { Position } from '../../errors/index.js';
import { Dict, type Raw, Template, toText, writtenText } from '../../values/index.js';
import { NEAREST_KEYWORDS } from '../keywords.js';
import type { Context } from '../model.js';
import type { Loading } from './environment.js';
import { conditionsAt, invalid, kindOf, listAt, varsAt } from './fields.js';

export const ROOT_CONTEXT: Context = {
  keywords: {},
  when: [],
  tags: [],
  collections: [],
  environment: [],
  moduleDefaults: [],
  vars: [],
  includeVars: [],
  role: undefined,
  files: [],
  origins: [],
  writtenFolder: undefined,
  staticFrom: 0,
  roleFrom: 0,
  isHandler: false,
};

const DEBUGGER_CHOICES: readonly Raw[] = ['always', 'never', 'on_failed', 'on_skipped', 'on_unreachable'];

/** The context inside a play, role entry, block or task. `slot` is where its `vars` go; `none` if the caller places them. */
export async function extendContext(
  outer: Context,
  data: Dict<Raw>,
  loading: Loading,
  slot: 'vars' | 'includeVars' | 'none' = 'vars',
): Promise<Context> {
  const debug = data.get('debugger') ?? 'never';
  if (!(debug instanceof Template) && !DEBUGGER_CHOICES.includes(debug))
    throw invalid(data, 'debugger', `'debugger' must be one of ${DEBUGGER_CHOICES.join(', ')}.`);
  const vars =
    slot === 'none' || !data.has('vars') ? {} : { [slot]: [...outer[slot], varsAt(data, loading.env.deprecated)] };
  const context: Context = {
    ...outer,
    ...vars,
    keywords: extendKeywords(outer.keywords, data),
    when: append(outer.when, conditionsAt(data, 'when')),
    collections: append(listAt(data, 'collections').map(writtenText), outer.collections),
    environment: append(outer.environment, listAt(data, 'environment')),
    moduleDefaults: append(outer.moduleDefaults, moduleDefaultsAt(data)),
  };
  return data.has('tags')
    ? { ...context, tags: [...new Set([...outer.tags, ...(await tagsAt(data, context, loading))])] }
    : context;
}

export function enteredAt(context: Context, position: Position | undefined): Context {
  return position === undefined ? context : { ...context, origins: [...context.origins, position] };
}

/** Reuses a list if nothing is added to it, which is the usual case. */
function append<T>(first: readonly T[], second: readonly T[]): readonly T[] {
  return second.length === 0 ? first : first.length === 0 ? second : [...first, ...second];
}

function extendKeywords(outer: Context['keywords'], data: Dict<Raw>): Context['keywords'] {
  const own = NEAREST_KEYWORDS.filter((name) => data.has(name));
  if (own.length === 0) return outer;
  // A keyword without a value cancels the inherited one (`flow/keywords-without-a-value`).
  const undoes = (name: string): boolean =>
    data.get(name) === null || (name === 'delegate_to' && data.get(name) === '');
  return {
    ...outer,
    ...Object.fromEntries(
      own.map((name) => [name, undoes(name) ? undefined : [data.get(name), ...(outer[name] ?? [])]]),
    ),
  };
}

async function tagsAt(data: Dict<Raw>, context: Context, { env, play }: Loading): Promise<string[]> {
  const written = data.get('tags');
  if (written instanceof Dict) throw invalid(data, 'tags', "'tags' must be a list, or text with commas.");
  const tags: string[] = [];
  for (const tag of typeof written === 'string' ? written.split(',') : listAt(data, 'tags').flat()) {
    const value = tag instanceof Template ? await env.renderStatic(tag, play, context) : writtenText(tag).trim();
    tags.push(...(Array.isArray(value) ? value.map(toText) : [toText(value)]));
  }
  return tags;
}

function moduleDefaultsAt(data: Dict<Raw>): Dict<Raw>[] {
  return listAt(data, 'module_defaults').map((defaults) => {
    if (defaults instanceof Dict) return defaults;
    throw invalid(
      data,
      'module_defaults',
      `'module_defaults' must map module names to arguments, and not be ${kindOf(defaults)}.`,
    );
  });
}
