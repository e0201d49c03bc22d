import { existsSync } from 'node:fs';
import { isVault, type Keyring, TsibleError, UsageError } from '@tsible/core';
import { editPrivately, readInput, writeOutput } from './files.js';
import { encryptionSecret, existingKeyring, newSecret, seal, type VaultSession } from './secrets.js';

type Action = (session: VaultSession, operands: readonly string[]) => Promise<void>;

/** Each action reads and checks all of its files before it writes any, so a failure leaves every one as it was. */
export const VAULT_ACTIONS: Readonly<Record<string, Action>> = {
  async create(session, files) {
    const [file, other] = files;
    if (file === undefined || other !== undefined)
      throw new UsageError('option-conflict', 'create takes exactly one file.');
    if (existsSync(file)) throw new TsibleError('file-exists', `'${file}' exists; use 'edit' instead.`);
    if (!process.stdout.isTTY && !session.args.has('skipTtyCheck'))
      throw new UsageError('no-terminal', 'There is no terminal in which to open an editor.');
    const secret = await encryptionSecret(session);
    writeOutput(file, seal(editPrivately(editorOf(session), file, Buffer.alloc(0)), secret, session.settings));
  },

  async encrypt(session, files) {
    const secret = await encryptionSecret(session);
    const inputs = await readAll(session, files);
    const sealed = inputs.find(({ content }) => isVault(content));
    if (sealed !== undefined) throw new TsibleError('vault-twice', `'${sealed.file}' is already encrypted.`);
    for (const { file, content } of inputs)
      writeOutput(session.args.last('output') ?? file, seal(content, secret, session.settings));
    announce(session, 'Encryption successful');
  },

  async decrypt(session, files) {
    for (const { file, plain } of await openAll(session, await existingKeyring(session), files))
      writeOutput(session.args.last('output') ?? file, plain);
    announce(session, 'Decryption successful');
  },

  async view(session, files) {
    for (const { plain } of await openAll(session, await existingKeyring(session), required(files)))
      session.screen.line(plain.toString());
  },

  async edit(session, files) {
    for (const { file, plain, secret, id } of await openAll(session, await existingKeyring(session), required(files))) {
      const edited = editPrivately(editorOf(session), file, plain);
      const isRelabelled = session.args.has('encryptVaultId');
      const next = isRelabelled ? await encryptionSecret(session) : { ...secret, id: id ?? 'default' };
      if (isRelabelled || !edited.equals(plain))
        writeOutput(file, seal(edited, next, session.settings), { keepsMode: true });
    }
  },

  async rekey(session, files) {
    const opened = await openAll(session, await existingKeyring(session), required(files));
    const secret = await newSecret(session);
    for (const { file, plain } of opened) writeOutput(file, seal(plain, secret, session.settings), { keepsMode: true });
    session.screen.errorLine('Rekey successful');
  },

  async encrypt_string(session, strings) {
    const { args, settings } = session;
    const secret = await encryptionSecret(session);
    const blocks = (await namedStrings(session, strings)).map(({ name, text }) => {
      if (text.length === 0) throw new UsageError('vault-empty', 'The text to encrypt is empty.');
      return `${name ? `${name}: ` : ''}!vault |\n${seal(text, secret, settings).replace(/^(?=.)/gm, ' '.repeat(10))}`;
    });
    writeOutput(args.last('output') ?? '-', blocks.join(''));
    announce(session, 'Encryption successful');
  },
};

async function namedStrings(
  { args, prompts }: VaultSession,
  strings: readonly string[],
): Promise<{ name: string | undefined; text: Buffer }[]> {
  const given = strings
    .filter((text) => text !== '-')
    .map((text, index) => ({ name: args.all('name')[index], text: Buffer.from(text) }));
  if (args.has('prompt')) {
    const name = await prompts.ask('Variable name (enter for no name): ', { echo: true });
    return [
      { name, text: Buffer.from(await prompts.ask('String to encrypt: ', { echo: args.has('showInput') })) },
      ...given,
    ];
  }
  const readsInput = strings.includes('-') || args.has('stdinName') || strings.length === 0;
  return readsInput ? [{ name: args.last('stdinName'), text: await readInput('-') }, ...given] : given;
}

async function readAll({ args }: VaultSession, files: readonly string[]): Promise<{ file: string; content: Buffer }[]> {
  if (args.has('output') && files.length > 1)
    throw new UsageError('option-conflict', '--output takes at most one input file.');
  return Promise.all(
    (files.length === 0 ? ['-'] : files).map(async (file) => ({ file, content: await readInput(file) })),
  );
}

async function openAll(session: VaultSession, keyring: Keyring, files: readonly string[]) {
  return (await readAll(session, files)).map(({ file, content }) => {
    if (!isVault(content)) throw new TsibleError('not-a-vault', `'${file}' is not vault encrypted data.`);
    return { file, ...keyring.open(content.toString(), `'${file}'`) };
  });
}

function required(files: readonly string[]): readonly string[] {
  if (files.length === 0) throw new UsageError('option-missing', 'A file is required.');
  return files;
}

function editorOf({ settings }: VaultSession): string {
  return settings.editor ?? (process.env.EDITOR || 'vi');
}

function announce({ screen }: VaultSession, message: string): void {
  if (process.stdout.isTTY) screen.errorLine(message);
}
