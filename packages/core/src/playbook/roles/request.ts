import { didYouMean, ParseError, type Position } from '../../errors/index.js';
import { positionOf } from '../../files/index.js';
import { asWritten, Dict, parseBoolean, type Raw, repr, toText } from '../../values/index.js';
import { KEYWORDS_AT } from '../keywords.js';
import { enteredAt, extendContext } from '../load/context.js';
import type { Loading } from '../load/environment.js';
import { invalid, listAt, varsAt } from '../load/fields.js';
import type { Context } from '../model.js';

/** One use of a role, as `roles`, `dependencies`, `import_role` or `include_role` asks for it. */
export interface RoleRequest {
  readonly name: string;
  readonly position: Position | undefined;
  readonly context: Context;
  readonly origin: 'entry' | 'include';
  readonly params: Dict<Raw>;
  readonly entryVars: Dict<Raw>;
  /** Anything else that distinguishes this use from another use of the same role. */
  readonly distinction: string;
  readonly from: Readonly<Partial<Record<'tasks' | 'vars' | 'defaults' | 'handlers', string | undefined>>>;
  readonly allowDuplicates: boolean | undefined;
  readonly isPublic: boolean;
  readonly validate: boolean;
}

const OPTIONS = [
  'name',
  'tasks_from',
  'vars_from',
  'defaults_from',
  'handlers_from',
  'allow_duplicates',
  'public',
  'rolespec_validate',
];

/** An entry of `roles` or `dependencies`: a name, or a mapping of keywords and parameters. */
export async function requestFromEntry(
  entries: readonly Raw[],
  index: number,
  outer: Context,
  loading: Loading,
): Promise<RoleRequest> {
  const { env, play } = loading;
  const written = entries[index] ?? null;
  const entry = written instanceof Dict ? written : Dict.of<Raw>(['role', written]);
  const name = entry.get('role') ?? entry.get('name') ?? installedName(entry.get('src') ?? null);
  if (name === null) throw invalid(entries, index, 'A role entry must name its role.', "Write '- role: NAME'.");
  const context = await extendContext(enteredAt(outer, positionOf(entries, index)), entry, loading, 'none');
  return {
    name: toText(await env.renderStatic(name, play, outer)),
    position: positionOf(entries, index),
    context,
    origin: 'entry',
    params: new Dict([...entry].filter(([key]) => key !== 'role' && !KEYWORDS_AT.role.has(toText(key)))),
    entryVars: varsAt(entry, env.deprecated),
    distinction: repr(asWritten([[...listAt(entry, 'when')], [...listAt(entry, 'tags')]])),
    from: {},
    allowDuplicates: undefined,
    isPublic: !env.settings.privateRoleVars,
    validate: true,
  };
}

/** A role that is given by its address is installed under the last part of that. */
function installedName(source: Raw): Raw {
  if (typeof source !== 'string' || !/:\/\/|@/.test(source)) return source;
  return source.slice(source.lastIndexOf('/') + 1).replace(/\.git$|\.tar\.gz$/, '');
}

/** The arguments of `import_role` or `include_role`, with `role` and free-form text as `name`. */
export function roleArguments(args: Dict<Raw>, position: Position | undefined): Dict<Raw> {
  const named = new Dict<Raw>(
    Array.from(args, ([key, value]) => [key === 'role' || key === '_raw_params' ? 'name' : key, value]),
  );
  // `private` never had an effect, and older Ansible accepted it.
  named.delete('private');
  const unknown = named
    .keys()
    .map(toText)
    .find((key) => !OPTIONS.includes(key));
  if (unknown !== undefined) {
    throw new ParseError('option-unknown', `'${unknown}' is not an option of this role task.`, {
      position,
      hint: didYouMean(unknown, OPTIONS) ?? "Pass variables to a role under 'vars'.",
    });
  }
  if ((named.get('name') ?? null) === null)
    throw new ParseError('option-missing', "'name' is required, to say which role.", { position });
  return named;
}

export function requestFromArguments(
  args: Dict,
  use: Pick<RoleRequest, 'context' | 'position' | 'entryVars' | 'isPublic'>,
): RoleRequest {
  const text = (key: string): string | undefined =>
    (args.get(key) ?? null) === null ? undefined : toText(args.get(key) ?? '');
  const flag = (key: string, fallback: boolean): boolean => parseBoolean(args.get(key) ?? null) ?? fallback;
  const { role, includeVars } = use.context;
  return {
    ...use,
    // A role's parameters take precedence over the `vars` of the includes through which it uses another role
    // (`roles/nested-variables`).
    context: role === undefined ? use.context : { ...use.context, includeVars: [...includeVars, role.params] },
    name: text('name') ?? '',
    origin: 'include',
    params: new Dict(),
    distinction: 'included',
    from: {
      tasks: text('tasks_from'),
      vars: text('vars_from'),
      defaults: text('defaults_from'),
      handlers: text('handlers_from'),
    },
    allowDuplicates: flag('allow_duplicates', true),
    isPublic: flag('public', use.isPublic),
    validate: flag('rolespec_validate', true),
  };
}
