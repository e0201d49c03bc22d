import { didYouMean } from '@tsible/core/text';
import { CommandLineError } from '../../options/errors.js';
import { option } from '../../options/option.js';
import { BASIC_OPTIONS, VAULT_OPTIONS } from '../../options/shared.js';
import { defineCommand } from '../command.js';
import { VAULT_ACTIONS } from './actions.js';

/** The options that only some actions take. */
const ACTIONS_OF: Readonly<Record<string, readonly string[]>> = {
  output: ['encrypt', 'decrypt', 'encrypt_string'],
  encryptVaultId: ['create', 'edit', 'encrypt', 'encrypt_string', 'rekey'],
  newVaultId: ['rekey'],
  newVaultPasswordFile: ['rekey'],
  name: ['encrypt_string'],
  stdinName: ['encrypt_string'],
  prompt: ['encrypt_string'],
  showInput: ['encrypt_string'],
  skipTtyCheck: ['create'],
};

export const vaultCommand = defineCommand({
  name: 'tsible-vault',
  usage: `{${Object.keys(VAULT_ACTIONS).join(',')}} [options] [file ...]`,
  operands: Object.keys(VAULT_ACTIONS),
  summary: 'Encrypts and decrypts files and values in the format of Ansible Vault.',
  examples: [
    'encrypt group_vars/all/secrets.yml',
    'edit --vault-password-file ~/.vault-pass secrets.yml',
    'encrypt_string --stdin-name db_password',
  ],
  options: {
    ...VAULT_OPTIONS,
    encryptVaultId: option('--encrypt-vault-id ID', 'Which of several passwords encrypts.'),
    output: option('--output FILE', 'encrypt, decrypt, encrypt_string: write here, or with - to standard output.'),
    newVaultId: option('--new-vault-id [ID@]SOURCE', 'rekey: the new password.'),
    newVaultPasswordFile: option('--new-vault-password-file FILE', 'rekey: a file that holds the new password.'),
    name: option('-n --name NAME', 'encrypt_string: the variable for each string, in order.'),
    stdinName: option('--stdin-name NAME', 'encrypt_string: read the string from standard input, for this variable.'),
    prompt: option('-p --prompt', 'encrypt_string: ask for the string.'),
    showInput: option('--show-input', 'encrypt_string: show it while it is typed.'),
    skipTtyCheck: option('--skip-tty-check', 'create: open the editor even without a terminal.'),
    ...BASIC_OPTIONS,
  },
  async run(session) {
    const [name = '', ...operands] = session.args.positionals;
    const action = Object.hasOwn(VAULT_ACTIONS, name) ? VAULT_ACTIONS[name] : undefined;
    if (action === undefined)
      throw new CommandLineError(
        name === '' ? 'An action is required.' : `Unknown action '${name}'.`,
        didYouMean(name, Object.keys(VAULT_ACTIONS)),
      );
    const misplaced = session.args.given.find((entry) => ACTIONS_OF[entry.name]?.includes(name) === false);
    if (misplaced !== undefined) throw new CommandLineError(`${name} does not take ${misplaced.flag}.`);
    await action(session, operands);
    return 0;
  },
});
