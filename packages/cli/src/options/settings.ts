import { readSettings, type SettingsOptions } from '@tsible/library';
import { CommandLineError } from './errors.js';
import type { Arguments } from './parse.js';

export type Choices = NonNullable<SettingsOptions['settings']>;

/** The settings given on the command line. An option that a command lacks counts as not given. */
export function chosenSettings(args: Arguments<string>): Choices {
  args.refuseTogether('askPass', 'connectionPasswordFile');
  args.refuseTogether('askBecomePass', 'becomePasswordFile');
  args.refuseTogether('askVaultPass', 'vaultPasswordFile');
  if ((args.integer('forks') ?? 1) < 1) throw new CommandLineError('--forks must be 1 or more.');
  const flag = (name: string): true | undefined => args.has(name) || undefined;
  // The file `-` is stdin, so it is handled like a prompt, which also reads stdin.
  const isAsked = (name: string, file: string): true | undefined =>
    flag(name) ?? (args.last(file) === '-' || undefined);
  return {
    verbosity: args.all('verbose').length || undefined,
    forks: args.integer('forks'),
    transport: args.last('connection'),
    remote_user: args.last('user'),
    private_key_file: args.last('privateKey'),
    timeout: args.integer('timeout'),
    ssh_common_args: args.last('sshCommonArgs'),
    ssh_extra_args: args.last('sshExtraArgs'),
    ask_pass: isAsked('askPass', 'connectionPasswordFile'),
    connection_password_file: args.last('connectionPasswordFile'),
    become: flag('become'),
    become_user: args.last('becomeUser'),
    become_method: args.last('becomeMethod'),
    become_ask_pass: isAsked('askBecomePass', 'becomePasswordFile'),
    become_password_file: args.last('becomePasswordFile'),
    ask_vault_pass: flag('askVaultPass'),
    vault_encrypt_identity: args.last('encryptVaultId'),
    force_handlers: flag('forceHandlers'),
    library: args.has('modulePath')
      ? [...args.all('modulePath'), ...[readSettings().get('library')].flat()].join(':')
      : undefined,
    playbook_dir: args.last('playbookDirectory'),
  };
}
