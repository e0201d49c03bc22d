import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { TsibleError } from '../errors/index.js';
import { type Header, headerText, parseJournal, refusal, type Subject } from './format.js';
import { lock } from './lock.js';
import { Seal } from './seal.js';
import { unusable, Writer } from './writer.js';

const PARTS: Readonly<Record<keyof Subject, string>> = {
  playbooks: 'playbook',
  inventory: 'inventory',
  limit: '--limit',
  tags: '--tags',
  skipTags: '--skip-tags',
  slice: '--slice',
};

/** Where a run records its progress. */
export interface Recording<Entry> {
  readonly isEncrypted: boolean;
  append(entry: Entry): void;
  sync(): Promise<void>;
}

/** The journal of one subject, held by one run. Runs of other subjects have their own files in the same folder. */
export class JournalFile<Entry> {
  readonly path: string;
  salt = randomBytes(16).toString('hex');
  readonly #release: () => void;
  #writer: Writer | undefined;

  /** `passwords` are tried in turn to read the file, and the first encrypts what is written. */
  constructor(
    folder: string,
    private readonly subject: Subject,
    private readonly passwords: readonly string[],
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

  /** Refuses to replace a file that is not a sound journal of this subject. */
  checkReplaceable(): void {
    if (existsSync(this.path)) this.#parse();
  }

  async read(): Promise<Entry[]> {
    if (!existsSync(this.path)) throw this.#missing();
    const { uid, mode } = statSync(this.path);
    // Its variables may hold templates, which can run commands.
    if (uid !== process.getuid?.() || (mode & 0o022) !== 0)
      throw refusal('journal-foreign', this.path, 'belongs to another user, or others may write to it');
    const { header, records } = this.#parse();
    const seal = await this.#sealOf(header);
    this.salt = header.salt;
    return records.map((record) => JSON.parse(seal?.open(record) ?? record) as Entry);
  }

  /** Replaces the file by one that starts with these entries. */
  async record(entries: readonly Entry[]): Promise<Recording<Entry>> {
    const [password] = this.passwords;
    const seal = password === undefined ? undefined : await Seal.from(password, this.salt);
    const textOf = (entry: Entry): string => seal?.close(JSON.stringify(entry)) ?? JSON.stringify(entry);
    const header = headerText({ subject: this.subject, salt: this.salt, keyCheck: seal?.check });
    const writer = this.#guarded(() => new Writer(this.path, [header, ...entries.map(textOf)]));
    this.#writer = writer;
    return {
      isEncrypted: seal !== undefined,
      append: (entry) => writer.append(textOf(entry)),
      sync: () => writer.sync(),
    };
  }

  async close(): Promise<void> {
    await Promise.resolve(this.#writer?.close()).finally(this.#release);
  }

  #parse(): ReturnType<typeof parseJournal> {
    const parsed = parseJournal(
      this.path,
      this.#guarded(() => readFileSync(this.path)),
    );
    const differences = this.#differencesFrom(parsed.header.subject);
    if (differences === '') return parsed;
    throw refusal('journal-foreign', this.path, `is the journal of a run with ${differences}`);
  }

  async #sealOf({ salt, keyCheck }: Header): Promise<Seal | undefined> {
    if (keyCheck === undefined) return undefined;
    for (const password of this.passwords) {
      const seal = await Seal.from(password, salt);
      if (seal.check === keyCheck) return seal;
    }
    throw new TsibleError(
      'journal-key',
      `The journal '${this.path}' is encrypted, and no password that was given opens it.`,
      {
        hint: 'Give the vault password or the --journal-key-file that the run had.',
      },
    );
  }

  #missing(): TsibleError {
    const folder = dirname(this.path);
    const describe = (name: string): string => {
      try {
        return `${name} is of a run with ${this.#differencesFrom(parseJournal(name, readFileSync(join(folder, name))).header.subject)}.`;
      } catch {
        return `${name} cannot be read as a journal.`;
      }
    };
    const others = readdirSync(folder).filter((name) => name.endsWith('.journal'));
    return new TsibleError('journal-missing', `There is no journal of this run in '${folder}'.`, {
      hint: others.slice(0, 5).map(describe).join('\n') || 'Only a run that was started with --journal can be resumed.',
    });
  }

  #differencesFrom(other: Subject): string {
    const differing = (Object.keys(PARTS) as (keyof Subject)[]).filter(
      (key) => String(other[key]) !== String(this.subject[key]),
    );
    return differing
      .map((key) => (String(other[key] ?? '') === '' ? `no ${PARTS[key]}` : `the ${PARTS[key]} '${other[key]}'`))
      .join(' and ');
  }

  #guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      throw unusable(this.path, cause);
    }
  }
}
