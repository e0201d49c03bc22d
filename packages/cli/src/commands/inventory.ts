import { loadInventory } from '@tsible/library';
import { writeOutput } from '../files/files.js';
import { usageError } from '../options/errors.js';
import { option } from '../options/option.js';
import { BASIC_OPTIONS, PLAYBOOK_DIRECTORY, PROJECT_OPTIONS } from '../options/shared.js';
import { defineCommand } from './command.js';
import { projectOptionsOf } from './project.js';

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
    const { args, output } = session;
    const actions = (['list', 'host', 'graph'] as const).filter((name) => args.has(name));
    if (actions.length !== 1) throw usageError('option-conflict', 'Give exactly one of --list, --host and --graph.');
    if (args.has('toml'))
      throw usageError('option-unimplemented', '--toml is not implemented.', 'Use --yaml, or JSON.');
    const text = (await loadInventory(projectOptionsOf(session))).format({
      host: args.last('host'),
      graph: args.has('graph') ? (args.positionals[0] ?? 'all') : undefined,
      vars: args.has('vars'),
      yaml: args.has('yaml'),
      export: args.has('export'),
    });
    const file = args.last('output');
    if (file === undefined) output.line(text);
    else writeOutput(file, text, 'shared');
    return 0;
  },
});
