// A journal is lines of text: a header, then records. Each ends in a tab and a checksum of itself and all before it.
import { createHash } from 'node:crypto';
import { TsibleError } from '../errors/index.js';
import type { RunIdentity } from './run-identity.js';

const FORMAT = 'tsible-journal';
const VERSION = 2;

/**
 * `salt` is random, and stays the same when a run is resumed. `keyCheck` distinguishes a wrong password from damage.
 */
export type Header =
  /** The run's identity is unencrypted, and so are the records unless there is a `keyCheck`. */
  | { readonly version: 1; readonly subject: RunIdentity; readonly salt: string; readonly keyCheck: string | undefined }
  /** The run's identity is the first record, and all records are encrypted. */
  | { readonly version: 2; readonly salt: string; readonly keyCheck: string };

export interface ParsedJournal {
  readonly header: Header;
  readonly records: readonly string[];
}

export class Lines {
  #sum = '';

  next(text: string): string {
    this.#sum = createHash('sha256').update(this.#sum).update(text).digest('hex').slice(0, 16);
    return `${text}\t${this.#sum}\n`;
  }
}

export function headerText(header: { readonly salt: string; readonly keyCheck: string }): string {
  return JSON.stringify({ format: FORMAT, version: VERSION, ...header });
}

/** A last line without a newline is an interrupted write, and is ignored. */
export function parseJournal(path: string, bytes: Buffer): ParsedJournal {
  const written: string[] = [];
  for (let start = 0, end = bytes.indexOf('\n'); end !== -1; start = end + 1, end = bytes.indexOf('\n', start))
    written.push(bytes.toString('utf8', start, end + 1));
  const texts = written.map((line) => line.slice(0, Math.max(0, line.lastIndexOf('\t'))));
  const version = new RegExp(`^\\{"format":"${FORMAT}","version":(\\d+)\\b`).exec(written[0] ?? '')?.[1];
  if (version === undefined) throw refusal('journal-foreign', path, 'is not a journal of tsible');
  if (Number(version) > VERSION)
    throw refusal(
      'journal-newer',
      path,
      `has the format ${version}, and this release of tsible reads formats up to ${VERSION}`,
    );
  const lines = new Lines();
  const broken = texts.findIndex((text, at) => lines.next(text) !== written[at]);
  if (broken !== -1) throw refusal('journal-damaged', path, `is damaged at line ${broken + 1}`);
  return { header: JSON.parse(texts[0] ?? '') as Header, records: texts.slice(1) };
}

export function refusal(code: string, path: string, reason: string): TsibleError {
  return new TsibleError(code, `The file '${path}' ${reason}. It is left as it is.`, {
    hint: 'To start the run from its beginning, move the file away.',
  });
}
