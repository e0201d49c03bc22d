import type { Group, InventoryHost, VariableFolder } from '../../../inventory/index.js';
import {
  Dict,
  mergeVariables,
  type Raw,
  Template,
  trust,
  type Value,
  Vaulted,
  VaultText,
} from '../../../values/index.js';
import { inventoryLayers } from '../../../vars/index.js';
import type { Project } from '../project.js';

/**
 * Variables as the inventory command shows them: unrendered, with vault values still encrypted. With `isExport`
 * each stays where it was defined; otherwise a host has all of its own and its groups', as a play would see them.
 */
export class InventoryView {
  readonly #directories: readonly string[];

  constructor(
    private readonly project: Project,
    readonly isExport: boolean,
    private readonly format: 'json' | 'yaml',
  ) {
    const { playbookDirectory } = project.settings;
    this.#directories = [
      ...project.variables.inventoryDirectories,
      ...(playbookDirectory === undefined ? [] : [playbookDirectory]),
    ];
  }

  hostVariables(host: InventoryHost): Dict {
    const { variables, settings, options } = this.project;
    const vars = this.#merge(
      this.isExport
        ? [host.vars, ...this.#fromFiles('host_vars', host.name)]
        : [
            ...inventoryLayers({ sources: variables, directory: settings.playbookDirectory ?? options.cwd }, host),
            variables.store(host.name).factVariables,
            variables.extraVars,
          ],
    );
    vars.delete('inventory_file');
    vars.delete('inventory_dir');
    return vars;
  }

  groupVariables(group: Group): Dict {
    const vars = this.#merge([group.vars, ...this.#fromFiles('group_vars', group.name)]);
    return group.priority === 1 ? vars : vars.set('ansible_group_priority', group.priority);
  }

  #fromFiles(folder: VariableFolder, name: string): Dict<Raw>[] {
    const { variableFiles, inventoryDirectories } = this.project.variables;
    return [
      ...variableFiles.of(inventoryDirectories, folder, [name], 'inventory'),
      ...variableFiles.of(this.#directories, folder, [name], 'task'),
    ];
  }

  #merge(sets: readonly Dict<Raw>[]): Dict {
    return exported(mergeVariables(sets, this.project.settings.hashBehaviour === 'merge'), this.format) as Dict;
  }
}

/** JSON has no tags, so a vault value, or untrusted text that looks like a template, is wrapped in a marker object. */
function exported(raw: Raw, format: 'json' | 'yaml'): Value {
  if (raw instanceof Template) return raw.text;
  if (raw instanceof Vaulted)
    return format === 'json' ? Dict.of(['__ansible_vault', raw.ciphertext]) : new VaultText(raw.ciphertext);
  if (format === 'json' && typeof raw === 'string' && trust(raw) !== raw) return Dict.of(['__ansible_unsafe', raw]);
  if (Array.isArray(raw)) return raw.map((item) => exported(item, format));
  return raw instanceof Dict
    ? new Dict(Array.from(raw, ([key, item]) => [key, exported(item, format)]))
    : (raw as Value);
}
