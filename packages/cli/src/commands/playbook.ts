import { runPlaybooks } from '@tsible/core';
import { option } from '../options/option.js';
import { CommandLineError } from '../options/parse.js';
import { BASIC_OPTIONS, PROJECT_OPTIONS, RUN_OPTIONS } from '../options/shared.js';
import { defineCommand, warningsTo } from './command.js';
import { printListing } from './listing.js';
import { openProjectOf, runOptionsOf } from './project.js';
import { configuredReporter } from './reporters.js';

export const playbookCommand = defineCommand({
  name: 'tsible-playbook',
  usage: '[options] playbook [playbook ...]',
  summary: 'Runs Ansible playbooks on hosts that need only sshd and a shell.',
  examples: [
    '-i inventory.ini site.yml',
    '-i inventory.ini site.yml --check --diff --limit web',
    '-i localhost, -c local site.yml -e version=1.2',
  ],
  options: {
    ...PROJECT_OPTIONS,
    tags: option('-t --tags TAGS', 'Run only the tasks with one of these tags.'),
    skipTags: option('--skip-tags TAGS', 'Leave out the tasks with one of these tags.'),
    startAtTask: option('--start-at-task NAME', 'Begin at the first task of this name, which may be a glob.'),
    step: option('--step', 'Ask before each task.'),
    forceHandlers: option('--force-handlers', 'Run notified handlers on hosts that have failed, too.'),
    listTasks: option('--list-tasks', 'List the tasks, and run nothing.'),
    listTags: option('--list-tags', 'List the tags, and run nothing.'),
    syntaxCheck: option('--syntax-check', 'Load the playbooks and their roles, and run nothing.'),
    ...RUN_OPTIONS,
    ...BASIC_OPTIONS,
  },
  async run(session) {
    const { args, screen } = session;
    if (args.positionals.length === 0) throw new CommandLineError('A playbook is required.');
    const tags = (name: 'tags' | 'skipTags'): string[] =>
      args.all(name).flatMap((text) => text.split(',').map((tag) => tag.trim()));
    const choices = {
      tags: tags('tags'),
      skipTags: tags('skipTags'),
      checkMode: args.has('check'),
      diffMode: args.has('diff'),
    };
    const wanted = { hosts: args.has('listHosts'), tasks: args.has('listTasks'), tags: args.has('listTags') };
    if (args.has('syntaxCheck') || Object.values(wanted).includes(true)) {
      await printListing(await openProjectOf(session, warningsTo(screen), choices), args.positionals, wanted, screen);
      return 0;
    }
    const options = { ...(await runOptionsOf(session)), startAtTask: args.last('startAtTask'), step: args.has('step') };
    const project = await openProjectOf(session, configuredReporter(session), choices);
    // All are loaded first, so that a mistake in the last is found before the first has changed anything.
    const playbooks = [];
    for (const path of args.positionals) playbooks.push(await project.loadPlaybook(path));
    return (await runPlaybooks(project, playbooks, options)).exitCode;
  },
});
