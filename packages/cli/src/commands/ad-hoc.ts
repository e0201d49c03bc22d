import { loadInventory, runModule } from '@tsible/library';
import { CommandLineError } from '../options/errors.js';
import { option } from '../options/option.js';
import type { Choices } from '../options/settings.js';
import { BASIC_OPTIONS, OUTPUT_OPTIONS, PLAYBOOK_DIRECTORY, PROJECT_OPTIONS, RUN_OPTIONS } from '../options/shared.js';
import { defineCommand, type Session } from './command.js';
import { projectOptionsOf } from './project.js';
import { refuseOutputOptions, showRun } from './run.js';

export const adHocCommand = defineCommand({
  name: 'tsible',
  usage: '[options] pattern',
  summary: 'Runs one module on the hosts that match a pattern.',
  examples: [
    '-i inventory.ini all -m ping',
    "-i inventory.ini web -b -a 'uptime'",
    "-i inventory.ini web1 -m debug -a 'var=hostvars[inventory_hostname]'",
  ],
  options: {
    module: option('-m --module-name MODULE', 'The module. The default is command.'),
    moduleArgs: option('-a --args ARGS', "Its arguments: 'key=value ...', a command, or JSON."),
    oneLine: option('-o --one-line', 'Print one line for each host.'),
    tree: option('-t --tree FOLDER', "Also write each host's result as JSON to a file in this folder."),
    background: option('-B --background SECONDS', 'Run it as an async job that may take this long.'),
    poll: option('-P --poll SECONDS', 'With -B, how often to report on it; 0 does not wait. The default is 15.'),
    taskTimeout: option('--task-timeout SECONDS', 'Fail it after this long.'),
    playbookDirectory: PLAYBOOK_DIRECTORY,
    ...PROJECT_OPTIONS,
    ...OUTPUT_OPTIONS,
    ...RUN_OPTIONS,
    ...BASIC_OPTIONS,
  },
  async run(session) {
    const { args, output } = session;
    const [pattern, stray] = args.positionals;
    if (pattern === undefined || stray !== undefined)
      throw new CommandLineError('Exactly one host pattern is required.');
    if (args.has('listHosts')) {
      refuseOutputOptions(args, ['listHosts']);
      const hosts = (await loadInventory(projectOptionsOf(session))).hosts(pattern);
      if (hosts.length === 0) output.alert('[WARNING]: No hosts matched, nothing to do', 'warning');
      output.line([`  hosts (${hosts.length}):`, ...hosts.map((name) => `    ${name}`)].join('\n'));
      return 0;
    }
    args.refuseTogether('oneLine', 'output');
    const task = {
      hosts: pattern,
      module: args.last('module'),
      args: args.last('moduleArgs'),
      async: args.integer('background'),
      poll: args.integer('poll'),
      timeout: args.integer('taskTimeout'),
    };
    return showRun(session, (options) =>
      runModule({ ...options, ...task, settings: { ...options.settings, ...callbacksOf(session) } }),
    );
  },
});

/** `--one-line` and `--tree` stand for Ansible's callbacks of those names. */
function callbacksOf({ args, settings }: Session<string>): Choices {
  const others = args.has('oneLine') ? [] : [settings.get('callbacks_enabled') ?? []].flat().map(String);
  return {
    ...(args.has('oneLine') ? { bin_ansible_callbacks: true, stdout_callback: 'oneline' } : {}),
    callbacks_enabled: args.has('tree') ? [...others, 'tree'] : others,
    'callback_tree.directory': args.last('tree'),
  };
}
