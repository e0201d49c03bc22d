import { existsSync } from 'node:fs';
import { isVault, openVault, TsibleError, type Vault } from '@tsible/library';
import { readInput, writeOutput } from '../../files/files.js';
import { usageError } from '../../options/errors.js';
import type { Session } from '../command.js';
import { baseOptionsOf } from '../project.js';
import { editPrivately } from './editor.js';

type VaultSession = Session<string>;
type Action = (session: VaultSession, operands: readonly string[]) => Promise<void>;

/** Each action reads and checks all of its files before it writes any, so a failure leaves every one as it was. */
export const VAULT_ACTIONS: Readonly<Record<string, Action>> = {
  async create(session, files) {
    const [file, other] = files;
    if (file === undefined || other !== undefined)
      throw usageError('option-conflict', 'create takes exactly one file.');
    if (existsSync(file))
      throw new TsibleError({ code: 'file-exists', message: `'${file}' exists; use 'edit' instead.` });
    if (!process.stdout.isTTY && !session.args.has('skipTtyCheck'))
      throw usageError('no-terminal', 'There is no terminal in which to open an editor.');
    const vault = await encrypting(session);
    writeOutput(file, vault.encrypt(editPrivately(editorOf(session), file, Buffer.alloc(0))));
  },

  async encrypt(session, files) {
    const vault = await encrypting(session);
    const inputs = await readAll(session, files);
    const sealed = inputs.find(({ content }) => isVault(content));
    if (sealed !== undefined)
      throw new TsibleError({ code: 'vault-twice', message: `'${sealed.file}' is already encrypted.` });
    for (const { file, content } of inputs) writeOutput(session.args.last('output') ?? file, vault.encrypt(content));
    announce(session, 'Encryption successful');
  },

  async decrypt(session, files) {
    for (const { file, plain } of await openAll(session, files))
      writeOutput(session.args.last('output') ?? file, plain);
    announce(session, 'Decryption successful');
  },

  async view(session, files) {
    for (const { plain } of await openAll(session, required(files))) session.output.line(Buffer.from(plain).toString());
  },

  async edit(session, files) {
    const opened = await openAll(session, required(files));
    const relabelling = session.args.has('encryptVaultId') ? await encrypting(session) : undefined;
    for (const { file, plain, encryptAgain } of opened) {
      const edited = editPrivately(editorOf(session), file, plain);
      if (relabelling !== undefined) writeOutput(file, relabelling.encrypt(edited), 'kept');
      else if (!edited.equals(plain)) writeOutput(file, encryptAgain(edited), 'kept');
    }
  },

  async rekey(session, files) {
    const opened = await openAll(session, required(files));
    const vault = await withNewPassword(session);
    for (const { file, plain } of opened) writeOutput(file, vault.encrypt(plain), 'kept');
    session.output.err('Rekey successful\n');
  },

  async encrypt_string(session, strings) {
    const vault = await encrypting(session);
    const blocks = (await namedStrings(session, strings)).map(({ name, text }) => {
      if (text.length === 0) throw usageError('vault-empty', 'The text to encrypt is empty.');
      return `${name ? `${name}: ` : ''}!vault |\n${vault.encrypt(text).replace(/^(?=.)/gm, ' '.repeat(10))}`;
    });
    writeOutput(session.args.last('output') ?? '-', blocks.join(''));
    announce(session, 'Encryption successful');
  },
};

function encrypting(session: VaultSession): Promise<Vault> {
  return openVault({ ...baseOptionsOf(session), forEncryption: true });
}

/** A configured password can be the new one only if it is selected by its id. */
function withNewPassword(session: VaultSession): Promise<Vault> {
  const { args, chosen, settings } = session;
  const vault_identity_list = settings.get('vault_encrypt_identity') === undefined ? null : undefined;
  return openVault({
    ...baseOptionsOf(session),
    settings: { ...chosen, vault_identity_list, vault_password_file: null, ask_vault_pass: false },
    vaultIds: [...args.all('newVaultId'), ...args.all('newVaultPasswordFile')],
    forEncryption: true,
  });
}

async function namedStrings(
  { args, read, interrupts: { signal } }: VaultSession,
  strings: readonly string[],
): Promise<{ name: string | undefined; text: string | Buffer }[]> {
  const given = strings.filter((text) => text !== '-').map((text, index) => ({ name: args.all('name')[index], text }));
  if (args.has('prompt')) {
    const name = await read('Variable name (enter for no name): ', { isSecret: false, signal });
    return [{ name, text: await read('String to encrypt: ', { isSecret: !args.has('showInput'), signal }) }, ...given];
  }
  const readsInput = strings.includes('-') || args.has('stdinName') || strings.length === 0;
  return readsInput ? [{ name: args.last('stdinName'), text: await readInput('-') }, ...given] : given;
}

async function readAll({ args }: VaultSession, files: readonly string[]): Promise<{ file: string; content: Buffer }[]> {
  if (args.has('output') && files.length > 1)
    throw usageError('option-conflict', '--output takes at most one input file.');
  return Promise.all(
    (files.length === 0 ? ['-'] : files).map(async (file) => ({ file, content: await readInput(file) })),
  );
}

async function openAll(
  session: VaultSession,
  files: readonly string[],
): Promise<{ file: string; plain: Uint8Array; encryptAgain(plain: Uint8Array): string }[]> {
  const vault = await openVault(baseOptionsOf(session));
  return (await readAll(session, files)).map(({ file, content }) => ({
    file,
    plain: vault.decryptBytes(content.toString(), file),
    encryptAgain: (plain) => vault.encryptLike(content.toString(), plain),
  }));
}

function required(files: readonly string[]): readonly string[] {
  if (files.length === 0) throw usageError('option-missing', 'A file is required.');
  return files;
}

function editorOf({ settings }: VaultSession): string {
  return String(settings.get('editor') ?? (process.env.EDITOR || 'vi'));
}

function announce({ output }: VaultSession, message: string): void {
  if (output.isTerminal) output.err(`${message}\n`);
}
