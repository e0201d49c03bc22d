import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { TsibleError } from '../errors/index.js';
import { JournalCipher } from './cipher.js';
import type { DefaultKey } from './default-key.js';
import { headerText, type ParsedJournal, parseJournal, refusal } from './format.js';
import { lock } from './lock.js';
import { decodeRecords, RecordEncoder } from './records.js';
import { differences, type RunIdentity } from './run-identity.js';
import { unusable, Writer } from './writer.js';

/** Where a run records its progress. */
export interface Recording<Entry> {
  append(entry: Entry): void;
  sync(): Promise<void>;
}

export interface JournalKeys {
  /** Each is tried in turn to read the file. The first encrypts what is written. */
  readonly passwords: readonly string[];
  /** For a run that has no password. */
  readonly defaultKey: DefaultKey;
}

/**
 * The journal of one playbook, inventory and selection, locked by one run. Other runs have their own files in the same
 * directory.
 */
export class JournalFile<Entry> {
  readonly path: string;
  salt = randomBytes(16).toString('hex');
  readonly #release: () => void;
  #writer: Writer | undefined;

  constructor(
    folder: string,
    private readonly subject: RunIdentity,
    private readonly keys: JournalKeys,
  ) {
    const name = parse(subject.playbooks[0] ?? '')
      .name.replace(/[^\w.-]/g, '')
      .slice(0, 64);
    this.path = join(
      folder,
      `${name}-${createHash('sha256').update(JSON.stringify(subject)).digest('hex').slice(0, 8)}.journal`,
    );
    this.#release = this.#guarded(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return lock(this.path);
    });
  }

  /** Refuses to replace a file that is not a valid journal. */
  checkReplaceable(): void {
    if (existsSync(this.path)) this.#parse(this.path);
  }

  async read(): Promise<Entry[]> {
    if (!existsSync(this.path)) throw await this.#missing();
    const { uid, mode } = statSync(this.path);
    // A journal's variables may hold templates, which can run commands, so it must be the user's own.
    if (uid !== process.getuid?.() || (mode & 0o022) !== 0)
      throw refusal('journal-foreign', this.path, 'belongs to another user, or others may write to it');
    const parsed = this.#parse(this.path);
    const { subject, entries } = await this.#decrypt(parsed);
    const differing = differences(subject, this.subject);
    if (differing !== '') throw refusal('journal-foreign', this.path, `is the journal of a run with ${differing}`);
    this.salt = parsed.header.salt;
    return entries;
  }

  /** Replaces the file by one that starts with these entries. Entries of one series are stored as differences. */
  async record(entries: readonly Entry[], seriesOf: (entry: Entry) => string | undefined): Promise<Recording<Entry>> {
    const password = this.keys.passwords[0] ?? this.keys.defaultKey.readOrMake(dirname(this.path));
    const cipher = await JournalCipher.from(password, this.salt);
    const encoder = new RecordEncoder(cipher);
    const textOf = (entry: Entry): string => encoder.encode(entry, seriesOf(entry));
    const start = [headerText({ salt: this.salt, keyCheck: cipher.check }), encoder.encode(this.subject)];
    const writer = this.#guarded(() => new Writer(this.path, [...start, ...entries.map(textOf)]));
    this.#writer = writer;
    return { append: (entry) => writer.append(textOf(entry)), sync: () => writer.sync() };
  }

  async close(): Promise<void> {
    await Promise.resolve(this.#writer?.close()).finally(this.#release);
  }

  #parse(path: string): ParsedJournal {
    return parseJournal(
      path,
      this.#guarded(() => readFileSync(path)),
    );
  }

  async #decrypt({ header, records }: ParsedJournal): Promise<{ subject: RunIdentity; entries: Entry[] }> {
    if (header.version === 1) {
      const cipher = header.keyCheck === undefined ? undefined : await this.#cipherOf(header.salt, header.keyCheck);
      const entries = records.map((record) => JSON.parse(cipher?.decrypt(record).toString() ?? record) as Entry);
      return { subject: header.subject, entries };
    }
    const [subject, ...entries] = decodeRecords(records, await this.#cipherOf(header.salt, header.keyCheck));
    if (subject === undefined) throw refusal('journal-damaged', this.path, 'is damaged at line 2');
    return { subject: subject as RunIdentity, entries: entries as Entry[] };
  }

  async #cipherOf(salt: string, keyCheck: string): Promise<JournalCipher> {
    const { passwords, defaultKey } = this.keys;
    for (const read of [...passwords.map((password) => () => password), () => defaultKey.read()]) {
      const password = read();
      const cipher = password === undefined ? undefined : await JournalCipher.from(password, salt);
      if (cipher?.check === keyCheck) return cipher;
    }
    throw new TsibleError(
      'journal-key',
      `The journal '${this.path}' is encrypted, and no password that was given opens it.`,
      {
        hint: `Give the vault password or the --journal-key-file that the run had. A run with neither used its own machine's '${defaultKey.path}'.`,
      },
    );
  }

  async #missing(): Promise<TsibleError> {
    const folder = dirname(this.path);
    const describe = async (name: string): Promise<string> => {
      try {
        const parsed = this.#parse(join(folder, name));
        const { subject } = await this.#decrypt({ ...parsed, records: parsed.records.slice(0, 1) });
        return `${name} is of a run with ${differences(subject, this.subject)}.`;
      } catch {
        return `${name} cannot be read as a journal with these passwords.`;
      }
    };
    const others = readdirSync(folder).filter((name) => name.endsWith('.journal'));
    const descriptions = await Promise.all(others.slice(0, 5).map(describe));
    return new TsibleError('journal-missing', `There is no journal of this run in '${folder}'.`, {
      hint: descriptions.join('\n') || 'Only a run that was started with --journal can be resumed.',
    });
  }

  #guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      throw unusable(this.path, cause);
    }
  }
}
