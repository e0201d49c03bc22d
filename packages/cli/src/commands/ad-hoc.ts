import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  adHocPlaybook,
  briefReporter,
  type EventListener,
  formatJson,
  reasonOf,
  runPlaybooks,
  visibleResult,
} from '@tsible/core';
import { option } from '../options/option.js';
import { CommandLineError } from '../options/parse.js';
import { BASIC_OPTIONS, PLAYBOOK_DIRECTORY, PROJECT_OPTIONS, RUN_OPTIONS } from '../options/shared.js';
import { defineCommand } from './command.js';
import { openProjectOf, runOptionsOf } from './project.js';
import { configuredReporter } from './reporters.js';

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
    ...RUN_OPTIONS,
    ...BASIC_OPTIONS,
  },
  async run(session) {
    const { args, settings, screen, warn } = session;
    const [pattern, stray] = args.positionals;
    if (pattern === undefined || stray !== undefined)
      throw new CommandLineError('Exactly one host pattern is required.');
    const isBrief = args.has('oneLine') || !settings.adHocCallbacks || settings.stdoutCallback === 'default';
    const print = isBrief
      ? briefReporter(screen, settings, args.has('oneLine') ? 'oneline' : 'minimal')
      : configuredReporter(session);
    const tree = args.last('tree');
    const onEvent: EventListener = (event) => {
      print(event);
      if (tree !== undefined && event.type === 'task-result')
        saveResult(tree, event.host, formatJson(visibleResult(event, 0), undefined), warn);
    };
    const options = args.has('listHosts') ? {} : await runOptionsOf(session);
    const project = await openProjectOf(session, onEvent, { checkMode: args.has('check'), diffMode: args.has('diff') });
    project.checkLimit();
    const hosts = project.hosts([pattern]);
    if (hosts.length === 0) warn('No hosts matched, nothing to do');
    if (args.has('listHosts')) {
      screen.line([`  hosts (${hosts.length}):`, ...hosts.map(({ name }) => `    ${name}`)].join('\n'));
      return 0;
    }
    const keywords = {
      async: args.integer('background'),
      poll: args.integer('poll'),
      timeout: args.integer('taskTimeout'),
    };
    const task = {
      pattern,
      module: args.last('module') ?? settings.moduleName,
      args: args.last('moduleArgs') ?? settings.moduleArgs,
      keywords,
    };
    return (await runPlaybooks(project, [await adHocPlaybook(project, task)], options)).exitCode;
  },
});

function saveResult(folder: string, host: string, json: string, warn: (message: string) => void): void {
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, host.replaceAll('/', '%2F')), json);
  } catch (error) {
    warn(`Could not write the result of ${host} to '${folder}': ${reasonOf(error)}.`);
  }
}
