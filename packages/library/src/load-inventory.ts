import { formatJson, graphLines, InventoryView, nestedForm, openProject, type Project, scriptForm } from '@tsible/core';
import { Dict, didYouMean, toYaml, UsageError } from '@tsible/core/module';
import { publicObject } from './boundary/data.js';
import { withPublicErrors } from './boundary/errors.js';
import { PROJECT_OPTIONS } from './boundary/options.js';
import { check, type Shapes, shape } from './boundary/shapes.js';
import { hostNamed } from './session/hosts.js';
import { projectOptions } from './session/project.js';
import { inSession } from './session/session.js';
import type { JsonObject } from './types/data.js';
import type { ProjectOptions } from './types/options.js';

/** The same options as `tsible-inventory`. With neither `host` nor `graph`, the output is that of `--list`. */
export interface InventoryFormat {
  readonly host?: string | undefined;
  /** The group whose tree is printed. */
  readonly graph?: string | undefined;
  readonly vars?: boolean | undefined;
  readonly yaml?: boolean | undefined;
  readonly export?: boolean | undefined;
}

export interface Inventory {
  /** Each group's own hosts and its child groups. */
  readonly groups: Readonly<
    Record<string, { readonly hosts: readonly string[]; readonly children: readonly string[] }>
  >;
  /** The hosts that match both the pattern (`all` by default) and `limit`. */
  hosts(pattern?: string): string[];
  /** A host's variables with those of its groups, as they are written: not rendered, and vault values still encrypted. */
  variables(host: string): JsonObject;
  format(format?: InventoryFormat): string;
}

const FORMAT: Shapes<InventoryFormat> = {
  host: shape.text,
  graph: shape.text,
  vars: shape.flag,
  yaml: shape.flag,
  export: shape.flag,
};

export function loadInventory(options: ProjectOptions = {}): Promise<Inventory> {
  return inSession(options, PROJECT_OPTIONS, async (session) => {
    const project = await openProject(await projectOptions(session, options));
    const names = (members: Iterable<{ readonly name: string }>): string[] => Array.from(members, ({ name }) => name);
    const groups = Array.from(project.inventory.groups, ([name, group]) => [
      name,
      { hosts: names(group.hosts), children: names(group.children) },
    ]);
    return {
      groups: Object.fromEntries(groups),
      hosts: (pattern = 'all') =>
        withPublicErrors(() => {
          check(pattern, shape.text, 'pattern');
          return names(project.selection.hosts([pattern]));
        }),
      variables: (host) =>
        withPublicErrors(() =>
          publicObject(new InventoryView(project, false, 'json').hostVariables(hostNamed(project, host))),
        ),
      format: (format = {}) => withPublicErrors(() => describe(project, format)),
    };
  });
}

function describe(project: Project, format: InventoryFormat): string {
  check(format, shape.fields(FORMAT), 'format');
  const { inventory, settings } = project;
  const { host, graph, yaml = false } = format;
  const view = new InventoryView(
    project,
    format.export || settings.inventoryExport,
    yaml || graph !== undefined ? 'yaml' : 'json',
  );
  const write = (data: Dict): string =>
    yaml ? toYaml(data, { allowUnicode: true, defaultFlowStyle: false }) : formatJson(data, '    ');
  if (host !== undefined) return write(view.hostVariables(hostNamed(project, host)));
  if (graph === undefined) {
    const shown = { view, hosts: new Set(project.selection.hosts(['all'])) };
    return write(
      yaml ? Dict.of(['all', nestedForm(inventory.all, shown)]) : scriptForm(inventory.groups.values(), shown),
    );
  }
  const group = inventory.groups.get(graph);
  if (group !== undefined)
    return graphLines(group, { view, hosts: new Set(inventory.hosts.values()) }, format.vars ?? false).join('\n');
  throw new UsageError('group-unknown', `There is no group '${graph}'.`, {
    hint: didYouMean(graph, inventory.groups.keys()),
  });
}
