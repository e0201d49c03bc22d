import type { PlayHead, Role } from '../playbook/index.js';
import type { Dict, Raw } from '../values/index.js';

type Layers = readonly Dict<Raw>[];

interface RoleLayers {
  readonly defaults: Layers;
  readonly vars: Layers;
  readonly params: Layers;
}

const ofRoles = new WeakMap<Role, RoleLayers & { readonly dependencies: number }>();
const ofPlays = new WeakMap<
  readonly Role[],
  RoleLayers & { readonly roles: number; readonly last: Role | undefined }
>();

/** What a role's own tasks see: its dependencies' variables, those of the roles that led to it, then its own. */
export function layersInRole(role: Role): RoleLayers {
  const known = ofRoles.get(role);
  if (known?.dependencies === role.dependencies.length) return known;
  const [dependencies, { parents }] = [dependenciesOf(role), role];
  const layers = {
    dependencies: role.dependencies.length,
    defaults: distinct([...dependencies, ...parents, role].map(({ defaults }) => defaults)),
    vars: distinct([
      ...parents.flatMap(({ vars, entryVars }) => [entryVars, vars]),
      ...exportedVars(role),
      role.entryVars,
    ]),
    params: distinct([...parents, role].map(({ params }) => params)),
  };
  ofRoles.set(role, layers);
  return layers;
}

/** The variables that a play's public roles expose to all of its tasks. */
export function layersFromRoles({ roles }: PlayHead): RoleLayers {
  const cached = ofPlays.get(roles);
  // The role list grows, by as much as one role for each host, and is truncated only between batches.
  const known = cached && roles[cached.roles - 1] === cached.last ? cached : undefined;
  if (known?.roles === roles.length) return known;
  const visible = roles.slice(known?.roles).filter(({ isPublic }) => isPublic);
  const layers = {
    roles: roles.length,
    last: roles.at(-1),
    defaults: distinct([
      ...(known?.defaults ?? []),
      ...visible.flatMap((role) => [...dependenciesOf(role), role]).map(({ defaults }) => defaults),
    ]),
    vars: distinct([...(known?.vars ?? []), ...visible.flatMap((role) => exportedVars(role))]),
    params: [],
  };
  ofPlays.set(roles, layers);
  return layers;
}

/** The `vars` of a role and its dependencies. One that is reached twice counts where it comes first (`roles/shared-dependency`). */
function exportedVars(role: Role, known = new Map<Role, Layers>()): Layers {
  const firstUses = (): Role[] =>
    dependenciesOf(role).filter(({ key }, at, all) => all.findIndex((other) => other.key === key) === at);
  const layers =
    known.get(role) ?? distinct([...firstUses().flatMap((dependency) => exportedVars(dependency, known)), role.vars]);
  known.set(role, layers);
  return layers;
}

export function dependenciesOf(role: Role): Role[] {
  return role.dependencies.flatMap((dependency) => [...dependenciesOf(dependency), dependency]);
}

/** Drops empty layers, and all but the strongest place of a repeated one. */
function distinct(layers: Layers): Layers {
  return [...new Set(layers.toReversed())].filter(({ size }) => size > 0).reverse();
}
