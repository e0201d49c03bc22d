import { writeFileSync } from 'node:fs';
import {
  Dict,
  didYouMean,
  formatJson,
  InventoryView,
  type Project,
  reasonOf,
  TsibleError,
  toYaml,
  UsageError,
} from '@tsible/core';
import { option } from '../../options/option.js';
import type { Arguments } from '../../options/parse.js';
import { BASIC_OPTIONS, PLAYBOOK_DIRECTORY, PROJECT_OPTIONS } from '../../options/shared.js';
import { defineCommand, warningsTo } from '../command.js';
import { openProjectOf } from '../project.js';
import { graphLines, nestedForm, scriptForm } from './formats.js';

const options = {
  list: option('--list', 'Print every group and host, as an inventory script does.'),
  host: option('--host HOST', "Print one host's variables."),
  graph: option('--graph', 'Draw the tree of groups, from `all` or from the group that is named.'),
  vars: option('--vars', 'With --graph, show variables too.'),
  yaml: option('-y --yaml', 'Print YAML rather than JSON.'),
  toml: option('--toml', 'Not implemented.'),
  export: option('--export', "With --list, leave each variable on its group rather than on the group's hosts."),
  output: option('--output FILE', 'Write to this file.'),
  playbookDirectory: PLAYBOOK_DIRECTORY,
  ...PROJECT_OPTIONS,
  ...BASIC_OPTIONS,
};

export const inventoryCommand = defineCommand({
  name: 'tsible-inventory',
  usage: '[options] (--list | --host HOST | --graph [group])',
  summary: 'Shows an inventory as tsible reads it.',
  examples: ['-i inventory.ini --graph', '-i inventory.ini --host web1', '-i inventory.ini --list --yaml --export'],
  options,
  async run(session) {
    const { args, screen } = session;
    const actions = (['list', 'host', 'graph'] as const).filter((name) => args.has(name));
    if (actions.length !== 1)
      throw new UsageError('option-conflict', 'Give exactly one of --list, --host and --graph.');
    if (args.has('toml'))
      throw new UsageError('option-unimplemented', '--toml is not implemented.', { hint: 'Use --yaml, or JSON.' });
    const project = await openProjectOf(session, warningsTo(screen));
    for (const host of args.has('flushCache') ? project.inventory.hosts.keys() : []) project.variables.clearFacts(host);
    const [text, file] = [describe(project, args), args.last('output')];
    if (file === undefined) screen.line(text);
    else save(file, text);
    return 0;
  },
});

function describe(project: Project, args: Arguments<keyof typeof options>): string {
  const { inventory, settings } = project;
  const view = new InventoryView(
    project,
    args.has('export') || settings.inventoryExport,
    args.has('yaml') || args.has('graph') ? 'yaml' : 'json',
  );
  const format = (data: Dict): string => (args.has('yaml') ? toInventoryYaml(data) : formatJson(data, '    '));
  if (args.has('host')) {
    const name = args.last('host') ?? '';
    const [host, other] = project.hosts([name]);
    if (host !== undefined && other === undefined) return format(view.hostVariables(host));
    throw new UsageError('host-unknown', 'You must pass a single valid host to --host parameter', {
      hint: didYouMean(name, inventory.hosts.keys()),
    });
  }
  if (args.has('graph')) {
    const name = args.positionals[0] ?? 'all';
    const group = inventory.groups.get(name);
    if (group === undefined)
      throw new UsageError('group-unknown', `There is no group '${name}'.`, {
        hint: didYouMean(name, inventory.groups.keys()),
      });
    return graphLines(group, { view, hosts: new Set(inventory.hosts.values()) }, args.has('vars')).join('\n');
  }
  const shown = { view, hosts: new Set(project.hosts(['all'])) };
  return format(
    args.has('yaml')
      ? Dict.of(['all', nestedForm(inventory.all, shown)])
      : scriptForm(inventory.groups.values(), shown),
  );
}

function toInventoryYaml(data: Dict): string {
  return toYaml(data, { allowUnicode: true, defaultFlowStyle: false });
}

function save(path: string, text: string): void {
  try {
    writeFileSync(path, text);
  } catch (cause) {
    throw new TsibleError('file-unwritable', `Could not write '${path}': ${reasonOf(cause)}.`, { cause });
  }
}
