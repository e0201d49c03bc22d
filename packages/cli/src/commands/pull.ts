import { existsSync, rmSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Run, type RunOptions, readSettings, runModule, runPlaybook } from '@tsible/library';
import { CommandLineError, usageError } from '../options/errors.js';
import { option } from '../options/option.js';
import { BASIC_OPTIONS, PROJECT_OPTIONS, RUN_OPTIONS } from '../options/shared.js';
import { defineCommand, type Session } from './command.js';
import { showRun } from './run.js';

const { slice: _slice, ...projectOptions } = PROJECT_OPTIONS;
const { diff, modulePath, connection, user, privateKey, timeout, askBecomePass, becomePasswordFile } = RUN_OPTIONS;

export const pullCommand = defineCommand({
  name: 'tsible-pull',
  usage: '-U URL [options] [playbook ...]',
  summary: 'Updates a checkout of a git repository, and runs its playbook on this machine.',
  examples: ['-U https://git.example.org/ops/site.git', '-U git@git.example.org:ops/site.git -C stable -o web.yml'],
  options: {
    url: option('-U --url URL', 'The repository.'),
    directory: option('-d --directory FOLDER', 'The checkout. The default is ~/.ansible/pull/HOSTNAME.'),
    checkout: option('-C --checkout VERSION', 'The branch, tag or commit.'),
    onlyIfChanged: option('-o --only-if-changed', 'Run the playbook only if the checkout has changed.'),
    force: option('-f --force', 'Run the playbook even if the checkout could not be updated.'),
    sleep: option('-s --sleep SECONDS', 'First wait for a random time, up to this long.'),
    full: option('--full', 'Clone the whole history.'),
    clean: option('--clean', 'Discard changes to the files of the checkout.'),
    purge: option('--purge', 'Delete the checkout after the run.'),
    acceptHostKey: option('--accept-host-key', "Accept the repository's host key."),
    verifyCommit: option('--verify-commit', "Check the commit's GPG signature."),
    trackSubmodules: option('--track-subs', 'Update submodules to their latest commits.'),
    module: option('-m --module-name git', 'The kind of repository. Only git is implemented.'),
    tags: option('-t --tags TAGS', 'Run only the tasks with one of these tags.'),
    skipTags: option('--skip-tags TAGS', 'Leave out the tasks with one of these tags.'),
    check: option('--check', 'Update the checkout, but only report what the playbook would change.'),
    ...{ diff, modulePath, connection, user, privateKey, timeout, askBecomePass, becomePasswordFile },
    ...projectOptions,
    ...BASIC_OPTIONS,
  },
  async run(session) {
    const { args, output, interrupts } = session;
    if (!args.last('url')) throw usageError('option-missing', 'Give the repository with -U.');
    if (args.last('directory') === '') throw new CommandLineError('--directory must name a folder.');
    args.choice('module', ['git']);
    const names = await ownNames();
    const given = args.last('directory') ?? join(String(session.settings.get('home')), 'pull', names[0] ?? '');
    const directory = resolve(given.replace(/^~(?=\/|$)/, homedir()));
    await sleep(Math.random() * Math.max(args.integer('sleep') ?? 0, 0) * 1000, undefined, {
      signal: interrupts.signal,
    });

    const { exitCode, isChanged } = await updateCheckout(session, directory);
    if (exitCode !== 0) {
      if (!args.has('force')) return exitCode;
      output.alert('[WARNING]: Unable to update repository. Continuing with (forced) run of playbook.', 'warning');
    } else if (args.has('onlyIfChanged') && !isChanged) {
      output.line('Repository has not changed, quitting.');
      return 0;
    }
    try {
      return await runCheckout(session, directory, names);
    } finally {
      // After a failed update, the directory may be something other than a checkout.
      if (args.has('purge') && exitCode === 0) rmSync(directory, { recursive: true, force: true });
    }
  },
});

/** This machine's names, the fully qualified one first. A machine that no resolver knows has only its own. */
async function ownNames(): Promise<string[]> {
  // Loaded here, because every command would pay for it at its start.
  const { lookup, lookupService } = await import('node:dns/promises');
  const qualified = await lookup(hostname())
    .then(({ address }) => lookupService(address, 0))
    .then((found) => (found.hostname.startsWith(`${hostname()}.`) ? [found.hostname] : []))
    .catch(() => []);
  return [...new Set([...qualified, hostname(), hostname().replace(/\..*/, '')])];
}

async function updateCheckout(
  session: Session<string>,
  dest: string,
): Promise<{ exitCode: number; isChanged: boolean }> {
  const { args } = session;
  const key = args.last('privateKey');
  const gitOptions = {
    repo: args.last('url') ?? '',
    dest,
    version: args.last('checkout') ?? 'HEAD',
    force: args.has('clean'),
    ...(key !== undefined && { key_file: resolve(key) }),
    ...(!args.has('full') && { depth: 1 }),
    ...(args.has('acceptHostKey') && { accept_hostkey: true }),
    ...(args.has('verifyCommit') && { verify_commit: true }),
    ...(args.has('trackSubmodules') && { track_submodules: true }),
  };
  const settings = {
    transport: 'local',
    become: false,
    become_ask_pass: false,
    ask_pass: false,
    ask_vault_pass: false,
  };
  let run: Run | undefined;
  const exitCode = await showRun(session, ({ reports, signal, onEvent }) => {
    const task = { hosts: 'localhost', module: 'ansible.builtin.git', args: gitOptions };
    run = runModule({ ...task, inventory: 'localhost,', settings, reports, signal, onEvent });
    return run;
  });
  return { exitCode, isChanged: ((await run?.result)?.hosts.localhost?.counts.changed ?? 0) > 0 };
}

function runCheckout(session: Session<string>, cwd: string, names: readonly string[]): Promise<number> {
  const { args, output, chosen } = session;
  const usual = [...names, 'local'].map((name) => `${name}.yml`);
  const playbook = args.positionals.length > 0 ? args.positionals : usual.find((name) => existsSync(join(cwd, name)));
  if (playbook === undefined) throw usageError('file-missing', `${cwd} has none of the playbooks ${usual.join(', ')}.`);
  output.configure(readSettings({ cwd, settings: chosen }));
  return showRun(session, (options) =>
    runPlaybook({
      ...options,
      ...callersFiles(session),
      cwd,
      playbook,
      limit: args.last('limit') ?? ['localhost', ...names, '127.0.0.1'].join(','),
      tags: args.all('tags'),
      skipTags: args.all('skipTags'),
    }),
  );
}

/** The inventory and the playbook are relative to the checkout. These files are relative to the current directory. */
function callersFiles({ args, chosen }: Session<string>): Pick<RunOptions, 'settings' | 'vaultIds' | 'extraVars'> {
  const absolute = (path: string): string => (/^(?:-$|~)/.test(path) ? path : resolve(path));
  return {
    settings: {
      ...chosen,
      transport: args.last('connection') ?? 'local',
      private_key_file: args.all('privateKey').map(absolute).at(-1),
      become_password_file: args.all('becomePasswordFile').map(absolute).at(-1),
    },
    vaultIds: [...args.all('vaultId'), ...args.all('vaultPasswordFile').map(absolute)],
    extraVars: args.all('extraVars').map((text) => (text.startsWith('@') ? `@${absolute(text.slice(1))}` : text)),
  };
}
