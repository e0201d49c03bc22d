import { option, ownOption } from './option.js';

export const BASIC_OPTIONS = {
  help: option('-h --help', 'Show this help.'),
  version: option('--version', 'Show the version, and which ansible.cfg is in use.'),
  completion: ownOption('--completion bash|zsh', 'Print the script that completes this command in a shell.'),
  verbose: option('-v --verbose', 'Say more. Repeat it for more still: -v shows each result, -vv where each task is.'),
};

export const VAULT_OPTIONS = {
  vaultId: option('--vault-id [ID@]SOURCE', "A vault password from a file, a script or 'prompt'. May be repeated."),
  vaultPasswordFile: option(
    '--vault-password-file --vault-pass-file FILE',
    'A file that holds a vault password, or a script that prints one.',
  ),
  askVaultPass: option('-J --ask-vault-password --ask-vault-pass', 'Ask for the vault password.'),
};

export const PROJECT_OPTIONS = {
  inventory: option(
    '-i --inventory --inventory-file SOURCE',
    "An inventory file, folder or script, or hosts as in 'a,b,'. May be repeated.",
  ),
  limit: option('-l --limit PATTERN', 'Use only the hosts that also match this pattern, or those listed in @FILE.'),
  slice: ownOption('--slice I/N', 'Use only share I of N disjoint shares of the hosts. I is from 1 to N.'),
  extraVars: option(
    '-e --extra-vars VARS',
    'Variables that outrank all others: key=value, YAML, JSON or @FILE. May be repeated.',
  ),
  flushCache: option('--flush-cache', "Forget the cached facts of the inventory's hosts, and the cached inventory."),
  ...VAULT_OPTIONS,
};

export const PLAYBOOK_DIRECTORY = option(
  '--playbook-dir FOLDER',
  "Stands in for a playbook's folder: roles, group_vars and host_vars are sought there.",
);

export const OUTPUT_OPTIONS = {
  output: ownOption(
    '--output text|json|jsonl',
    "What to print: Ansible's text, one document like that of its json callback, or a line for each event.",
  ),
  junit: ownOption('--junit FILE', 'Also write the results to this file, as JUnit XML.'),
  stream: ownOption('--stream', 'Print what commands and package managers print, as it arrives.'),
};

export const RUN_OPTIONS = {
  check: option('-C --check', 'Change nothing, and report what would change.'),
  diff: option('-D --diff', 'Show how files change.'),
  forks: option('-f --forks NUMBER', 'How many hosts run a task at once. The default is 5.'),
  listHosts: option('--list-hosts', 'List the hosts that match, and run nothing.'),
  modulePath: option(
    '-M --module-path FOLDERS',
    "Folders of the project's own modules, separated by colons. May be repeated.",
  ),

  connection: option('-c --connection TYPE', 'ssh (the default), local, docker, podman or a connection plugin.'),
  user: option('-u --user NAME', 'Log in as this user.'),
  privateKey: option('--private-key --key-file FILE', 'Log in with this key.'),
  askPass: option('-k --ask-pass', 'Ask for the login password.'),
  connectionPasswordFile: option(
    '--connection-password-file --conn-pass-file FILE',
    'Read the login password from this file or script.',
  ),
  timeout: option('-T --timeout SECONDS', 'How long to wait for a connection. The default is 10.'),
  sshCommonArgs: option('--ssh-common-args ARGS', 'Options as for ssh, such as -o ProxyJump=bastion.'),
  sshExtraArgs: option('--ssh-extra-args ARGS', 'More options as for ssh.'),
  scpExtraArgs: option('--scp-extra-args ARGS', 'Has no effect, and says so: files travel through the shell.'),
  sftpExtraArgs: option('--sftp-extra-args ARGS', 'Has no effect, and says so: files travel through the shell.'),

  become: option('-b --become', 'Run tasks as another user.'),
  becomeUser: option('--become-user NAME', 'That user. The default is root.'),
  becomeMethod: option('--become-method METHOD', 'How to become that user. The default is sudo.'),
  askBecomePass: option('-K --ask-become-pass', 'Ask for the password that sudo wants.'),
  becomePasswordFile: option(
    '--become-password-file --become-pass-file FILE',
    'Read that password from this file or script.',
  ),
};

export type BasicOption = keyof typeof BASIC_OPTIONS;
export type VaultOption = keyof typeof VAULT_OPTIONS;
export type ProjectOption = keyof typeof PROJECT_OPTIONS;
export type RunOption = keyof typeof RUN_OPTIONS | keyof typeof OUTPUT_OPTIONS;
