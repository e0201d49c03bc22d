import type { Group, InventoryHost } from '../../../inventory/index.js';
import { compareText, Dict, toText } from '../../../values/index.js';
import type { InventoryView } from './view.js';

/** The part of an inventory to print: the hosts that `--limit` allows, and their variables. */
export interface ShownInventory {
  readonly view: InventoryView;
  readonly hosts: ReadonlySet<InventoryHost>;
}

/** `all` lists no hosts of its own: they are under `ungrouped` or their groups. */
function ownHosts(group: Group, { hosts }: ShownInventory): InventoryHost[] {
  return group.name === 'all' ? [] : [...group.hosts].filter((host) => hosts.has(host));
}

function withoutEmpty(entries: readonly (readonly [string, Dict | string[]])[]): Dict {
  return new Dict(entries.filter(([, value]) => (Array.isArray(value) ? value.length : value.size) > 0));
}

/** The flat form that inventory scripts print. */
export function scriptForm(groups: Iterable<Group>, shown: ShownInventory): Dict {
  const { view, hosts } = shown;
  const names = (members: Iterable<{ readonly name: string }>): string[] => Array.from(members, ({ name }) => name);
  const body = (group: Group): Dict =>
    withoutEmpty([
      ['hosts', names(ownHosts(group, shown))],
      ['children', names(group.children)],
      ['vars', view.isExport ? view.groupVariables(group) : new Dict()],
    ]);
  const hostvars = withoutEmpty(Array.from(hosts, (host) => [host.name, view.hostVariables(host)]));
  return withoutEmpty(Array.from(groups, (group) => [group.name, body(group)])).set(
    '_meta',
    Dict.from({ hostvars, profile: 'inventory_legacy' }),
  );
}

/** The nested form of a YAML inventory. A host's variables and a group's content appear only at the first mention. */
export function nestedForm(group: Group, shown: ShownInventory, seen = new Set<Group | InventoryHost>()): Dict {
  const { view } = shown;
  const first = (member: Group | InventoryHost, content: () => Dict): Dict => {
    if (seen.has(member)) return new Dict();
    seen.add(member);
    return content();
  };
  const children = Array.from(group.children, (child) => ({
    child,
    isRepeat: seen.has(child),
    body: first(child, () => nestedForm(child, shown, seen)),
  }));
  return withoutEmpty([
    [
      'children',
      new Dict(
        children.filter(({ isRepeat, body }) => isRepeat || body.size > 0).map(({ child, body }) => [child.name, body]),
      ),
    ],
    ['hosts', new Dict(ownHosts(group, shown).map((host) => [host.name, first(host, () => view.hostVariables(host))]))],
    ['vars', view.isExport ? view.groupVariables(group) : new Dict()],
  ]);
}

export function graphLines(group: Group, shown: ShownInventory, withVariables: boolean, depth = 0): string[] {
  const at = (level: number, text: string): string => (level === 0 ? text : `${'  |'.repeat(level)}--${text}`);
  const variables = (level: number, read: () => Dict): string[] =>
    withVariables
      ? [...read()]
          .sort(([a], [b]) => compareText(toText(a), toText(b)))
          .map(([name, value]) => at(level, `{${toText(name)} = ${toText(value)}}`))
      : [];
  return [
    at(depth, `@${group.name}:`),
    ...[...group.children].flatMap((child) => graphLines(child, shown, withVariables, depth + 1)),
    ...ownHosts(group, shown).flatMap((host) => [
      at(depth + 1, host.name),
      ...variables(depth + 2, () => shown.view.hostVariables(host)),
    ]),
    ...variables(depth + 1, () => shown.view.groupVariables(group)),
  ];
}
