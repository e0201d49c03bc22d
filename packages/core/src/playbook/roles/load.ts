import { ParseError, placed } from '../../errors/index.js';
import { asWritten, Dict, parseBoolean, type Raw, repr, writtenText } from '../../values/index.js';
import { NEAREST_KEYWORDS } from '../keywords.js';
import type { Loading } from '../load/environment.js';
import { listAt, strictListAt } from '../load/fields.js';
import { partsOrNone } from '../load/recover.js';
import type { Context, Leaf, Role, Step } from '../model.js';
import { leavesOf } from '../steps.js';
import { roleValidation } from './argument-spec.js';
import { findRole, type RolePlace, roleFile, roleVariables } from './find.js';
import { type RoleRequest, requestFromEntry } from './request.js';

/** Passed in to avoid an import cycle, since tasks contain roles and roles contain tasks. */
export type LoadTaskFile = (path: string, context: Context, loading: Loading) => Promise<Step[]>;

/** A role whose variables and dependencies are known, and whose tasks are not yet read. */
export interface PreparedRole {
  readonly role: Role;
  readonly request: RoleRequest;
  readonly meta: Dict<Raw>;
  readonly context: Context;
  readonly dependencies: readonly PreparedRole[];
}

/** The steps of a role that `import_role` or `include_role` names. */
export async function loadNamedRole(request: RoleRequest, loading: Loading, loadFile: LoadTaskFile): Promise<Step[]> {
  const prepared = await prepareRole(request, loading);
  const handlers: Leaf[][] = [];
  const steps = await roleSteps(prepared, loading, loadFile, handlers);
  // The role's handlers come after those of any role that it imports.
  (loading.importedHandlers ?? loading.play.handlers).push(...handlers);
  loading.play.roles.push(prepared.role);
  return steps;
}

/** The steps of a role, after those of its dependencies. Its handlers go to the play. */
export async function roleSteps(
  prepared: PreparedRole,
  loading: Loading,
  loadFile: LoadTaskFile,
  handlerLists = loading.play.handlers,
): Promise<Step[]> {
  const { role, request, meta, context } = prepared;
  const steps: Step[] = [];
  for (const dependency of prepared.dependencies)
    steps.push(...(await roleSteps(dependency, loading, loadFile, handlerLists)));
  try {
    const [handlers, tasks] = [
      roleFile(role, 'handlers', request.from.handlers),
      roleFile(role, 'tasks', request.from.tasks),
    ];
    if (handlers !== undefined) {
      const handlerContext = { ...context, isHandler: true, staticFrom: context.files.length };
      handlerLists.push([...leavesOf(await loadFile(handlers, handlerContext, loading))]);
    }
    const checks = request.validate ? roleValidation(role, request.from.tasks ?? 'main', meta, context, loading) : [];
    const body = tasks === undefined ? [] : await loadFile(tasks, context, loading);
    return [...steps, { kind: 'role', role, body: [...checks, ...body] }];
  } catch (error) {
    throw placed(error, request.position);
  }
}

export async function prepareRole(
  request: RoleRequest,
  loading: Loading,
  dependents: readonly RolePlace[] = [],
  aroundInclude: Context['keywords'] = request.origin === 'include' ? request.context.keywords : {},
): Promise<PreparedRole> {
  try {
    const place = findRole(request.name, request.context, loading);
    if (dependents.some(({ path }) => path === place.path)) {
      const cycle = [...dependents, place].map(({ name }) => name).join(' -> ');
      throw new ParseError('role-cycle', `These roles depend on each other without end: ${cycle}`);
    }
    // A role of a collection has no plugins of its own.
    if (place.collection === undefined) await loading.env.addPluginOwner(place.path, 'role');
    const metaFile = roleFile(place, 'meta', undefined);
    const meta = metaFile === undefined ? new Dict<Raw>() : loading.env.loader.loadVariables(metaFile);
    const roles: Role[] = [];
    const role = describe(place, request, meta, roles, loading);
    const collections = [
      ...(place.collection === undefined ? [] : [place.collection]),
      ...listAt(meta, 'collections').map(writtenText),
    ];
    const context = {
      ...request.context,
      role,
      roleFrom: request.context.files.length,
      writtenFolder: undefined,
      // A role does not inherit the play's search list.
      collections,
    };
    const dependencies: PreparedRole[] = [];
    const entries = strictListAt(meta, 'dependencies');
    for (const index of entries.keys()) {
      const preparing = requestFromEntry(entries, index, context, loading).then(async (needed) => [
        await prepareRole(outrankedBy(aroundInclude, needed), loading, [...dependents, place], aroundInclude),
      ]);
      for (const dependency of await partsOrNone(preparing, loading.env, loading.play)) {
        dependencies.push(dependency);
        roles.push(dependency.role);
      }
    }
    return { role, request, meta, context, dependencies };
  } catch (error) {
    throw placed(error, request.position);
  }
}

/** Keywords at an import or include outrank those of a dependency's entry (`roles/dependency-keywords-under-include`). */
function outrankedBy(keywords: Context['keywords'], request: RoleRequest): RoleRequest {
  const own = request.context.keywords;
  const outranking = NEAREST_KEYWORDS.flatMap((name) => {
    const values = keywords[name];
    return values === undefined ? [] : [[name, [...values, ...(own[name] ?? [])]] as const];
  });
  return { ...request, context: { ...request.context, keywords: { ...own, ...Object.fromEntries(outranking) } } };
}

function describe(
  place: RolePlace,
  request: RoleRequest,
  meta: Dict<Raw>,
  dependencies: readonly Role[],
  loading: Loading,
): Role {
  const { params, entryVars, from, distinction, context } = request;
  const parents = context.role === undefined ? [] : [...context.role.parents, context.role];
  const includers =
    context.role === undefined
      ? []
      : [...(request.origin === 'include' ? [context.role] : []), ...context.role.includers];
  return {
    ...place,
    key: [place.path, repr(asWritten([params, entryVars])), JSON.stringify(from), distinction].join('\n'),
    allowDuplicates: request.allowDuplicates ?? parseBoolean(asWritten(meta.get('allow_duplicates') ?? false)) ?? false,
    isPublic: request.isPublic,
    defaults: roleVariables(place, 'defaults', from.defaults, loading),
    vars: roleVariables(place, 'vars', from.vars, loading),
    entryVars,
    params,
    dependencies,
    parents,
    includers,
  };
}
