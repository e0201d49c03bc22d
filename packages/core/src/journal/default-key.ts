import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { reasonOf, TsibleError } from '../errors/index.js';

const HINT = 'Give a password of your own with --journal-key-file.';

/** The key that encrypts this user's journals when a run is given no password. */
export class DefaultKey {
  readonly path: string;

  constructor(env: Readonly<Record<string, string | undefined>>) {
    this.path = join(env.XDG_STATE_HOME || join(env.HOME || homedir(), '.local/state'), 'tsible/journal.key');
  }

  read(): string | undefined {
    return existsSync(this.path) ? this.#guarded(() => this.#readPrivate()) : undefined;
  }

  /** Creates the key on first use. It must not be in the journal's directory, which people copy and share. */
  readOrMake(journalFolder: string): string {
    if (!relative(journalFolder, this.path).startsWith('../')) {
      throw new TsibleError('journal-key', `The journal's folder would hold its own key, '${this.path}'.`, {
        hint: `Choose another folder. Or: ${HINT}`,
      });
    }
    return this.#guarded(() => {
      if (!existsSync(this.path)) this.#make();
      return this.#readPrivate();
    });
  }

  /** A hard link never replaces a file, so two runs that start together both use the first key. */
  #make(): void {
    const staged = `${this.path}.${randomUUID()}`;
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(staged, `${randomBytes(32).toString('base64')}\n`, { mode: 0o600, flush: true });
      linkSync(staged, this.path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    } finally {
      rmSync(staged, { force: true });
    }
  }

  #readPrivate(): string {
    if ((statSync(this.path).mode & 0o077) !== 0) throw new Error('other users may read it; give it the mode 0600');
    const key = readFileSync(this.path, 'utf8').trim();
    if (key === '') throw new Error('it is empty');
    return key;
  }

  #guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      throw new TsibleError('journal-key', `Could not use the journal key '${this.path}': ${reasonOf(cause)}.`, {
        cause,
        hint: HINT,
      });
    }
  }
}
