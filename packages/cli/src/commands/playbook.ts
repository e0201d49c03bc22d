import { checkSyntax, listPlaybook, runPlaybook } from '@tsible/library';
import { CommandLineError } from '../options/errors.js';
import { option, ownOption } from '../options/option.js';
import { BASIC_OPTIONS, OUTPUT_OPTIONS, PROJECT_OPTIONS, RUN_OPTIONS } from '../options/shared.js';
import { defineCommand } from './command.js';
import { printInspection } from './inspection.js';
import { refusePlanOptions, showPlan } from './plan.js';
import { projectOptionsOf } from './project.js';
import { refuseOutputOptions, showRun } from './run.js';

const LISTS = { hosts: 'listHosts', tasks: 'listTasks', tags: 'listTags' } as const;

export const playbookCommand = defineCommand({
  name: 'tsible-playbook',
  usage: '[options] playbook [playbook ...]',
  summary: 'Runs Ansible playbooks on hosts that need only sshd and a shell.',
  examples: [
    '-i inventory.ini site.yml',
    '-i inventory.ini site.yml --plan',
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
    plan: ownOption('--plan', 'Change nothing, and report what will change, what will not, and what cannot be known.'),
    detailedExitCode: ownOption(
      '--detailed-exit-code',
      'With --plan: exit with 0 if there is nothing to do, 10 for changes, and 11 if the plan cannot tell.',
    ),
    preflight: ownOption('--preflight', 'Report all that the files show would fail, and connect to nothing.'),
    explainVar: ownOption(
      '--explain-var NAME',
      "Show each host's value of a variable, and where it comes from. Run nothing.",
    ),
    journal: ownOption('--journal FOLDER', "Record the run's progress there, so that it can be resumed."),
    journalKeyFile: ownOption(
      '--journal-key-file FILE',
      'Encrypt the journal with the password in this file, and not with the vault password or your own key.',
    ),
    resume: ownOption('--resume', 'Carry each host on from its first unfinished task in the journal.'),
    resumeUnknown: ownOption(
      '--resume-unknown repeat|skip',
      'What to do with tasks whose work may not be in place, such as one that was cut off.',
    ),
    tui: ownOption('--tui', 'Show the run live, on the whole terminal. Without a terminal, print the text.'),
    ...OUTPUT_OPTIONS,
    output: ownOption(
      '--output text|json|jsonl|markdown',
      `${OUTPUT_OPTIONS.output.help} A plan has its own text and JSON, and Markdown for a pull request.`,
    ),
    ...RUN_OPTIONS,
    ...BASIC_OPTIONS,
  },
  async run(session) {
    const { args, output } = session;
    if (args.positionals.length === 0) throw new CommandLineError('A playbook is required.');
    const chosen = { playbook: args.positionals, tags: args.all('tags'), skipTags: args.all('skipTags') };
    if (args.has('plan')) return showPlan(session, { ...chosen, startAtTask: args.last('startAtTask') });
    refusePlanOptions(args);
    if (args.has('preflight') || args.has('explainVar'))
      return printInspection(session, { ...projectOptionsOf(session), ...chosen });
    const parts = (['hosts', 'tasks', 'tags'] as const).filter((part) => args.has(LISTS[part]));
    if (parts.length === 0 && !args.has('syntaxCheck')) {
      const start = {
        startAtTask: args.last('startAtTask'),
        step: args.has('step'),
        journal: args.last('journal'),
        journalKeyFile: args.last('journalKeyFile'),
        resume: args.has('resume'),
        resumeUnknown: args.choice('resumeUnknown', ['repeat', 'skip']),
      };
      return showRun(session, (options) => runPlaybook({ ...options, ...chosen, ...start }));
    }
    refuseOutputOptions(args, ['syntaxCheck', ...Object.values(LISTS)]);
    const options = { ...projectOptionsOf(session), ...chosen };
    if (parts.length > 0) {
      output.line((await listPlaybook({ ...options, parts })).text);
    } else {
      await checkSyntax(options);
      for (const path of chosen.playbook) output.line(`\nplaybook: ${path}`);
    }
    return 0;
  },
});
