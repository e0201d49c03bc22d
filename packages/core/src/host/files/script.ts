import { randomUUID } from 'node:crypto';
import { decodeLossless, ESCAPED_BYTE, encodeLossless, quoteShellWord } from '../../text/index.js';
import type { RunOptions, ScriptRunner } from '../command.js';
import { ModuleError } from '../module-error.js';

export type Shell = ScriptRunner;

/** Keeps one command line well below the smallest limit that a kernel sets. */
const WORD_BATCH_LENGTH = 30_000;
/** Starts the name of a section that reports a program as broken. */
const BROKEN = 'broken-';

/** Quotes any text as one shell word, including bytes that are not UTF-8. */
export function word(text: string): string {
  if (text.includes('\0')) throw new ModuleError('path-invalid', 'A file name or an argument cannot contain a NUL.');
  if (!ESCAPED_BYTE.test(text)) return quoteShellWord(text);
  const octal = (escaped: string): string => `"$(printf '\\${encodeLossless(escaped).readUInt8().toString(8)}')"`;
  return text
    .split(ESCAPED_BYTE)
    .map((piece, at) => (at % 2 === 0 ? quoteShellWord(piece) : octal(piece)))
    .join('');
}

/** Prefixes a relative path with `./`, so that no tool takes it for an option or for stdin. */
export function operand(path: string): string {
  return path === '' || path.startsWith('/') ? path : `./${path}`;
}

export function pathWord(path: string): string {
  return word(operand(path));
}

/** The paths as words, in as few command lines as is safe. */
export function pathBatches(paths: readonly string[]): string[] {
  const batches: string[] = [];
  let batch = '';
  for (const path of paths) {
    batch += ` ${pathWord(path)}`;
    if (batch.length < WORD_BATCH_LENGTH) continue;
    batches.push(batch);
    batch = '';
  }
  return batch === '' ? batches : [...batches, batch];
}

export interface Section {
  readonly name: string;
  readonly body: Buffer;
}

export interface Output {
  readonly rc: number;
  readonly stderr: string;
  readonly sections: readonly Section[];
}

/**
 * Builds one script. Varying parts go into its arguments, because the host's shell caches each script text and is not
 * sent it again. The output is divided into named sections by a random marker that no file can contain.
 */
export class Script {
  readonly #marker = `@${randomUUID().replaceAll('-', '')}`;
  readonly #arguments = [this.#marker];

  /** Adds an argument, and returns the shell word that refers to it. That word is valid only outside functions. */
  argument(text: string): string {
    return ESCAPED_BYTE.test(text) ? word(text) : `"\${${this.#arguments.push(text)}}"`;
  }

  path(path: string): string {
    return this.argument(operand(path));
  }

  /** A command that runs shell text which is used only once, and so should not be cached. */
  once(text: string): string {
    return `eval ${this.argument(text)}`;
  }

  asJob(text: string): { script: string; words: readonly string[] } {
    return { script: `_m=$1\n${text}\nexit 0`, words: this.#arguments };
  }

  async run(shell: Shell, text: string, options: RunOptions = {}): Promise<Output> {
    const { script, words } = this.asJob(text);
    const { rc, stdoutBytes, stderr } = await shell.script({ name: 'files', text: script }, words, options);
    const sections = this.sectionsOf(stdoutBytes);
    const broken = sections.find(({ name }) => name.startsWith(BROKEN))?.name.slice(BROKEN.length);
    if (broken === undefined) return { rc, stderr, sections };
    throw new ModuleError(
      'program-broken',
      `The program ${broken} is missing on the host, or does not work. ${stderr}`.trim(),
    );
  }

  /** Runs a read-only script, and throws if it fails. */
  async read(shell: Shell, text: string): Promise<Output> {
    const output = await this.run(shell, `export LC_ALL=C\n${text}`, { onlyReads: true });
    if (output.rc === 0) return output;
    throw new ModuleError('file-unreadable', output.stderr.trim() || `Reading files ended with code ${output.rc}.`);
  }

  sectionsOf(output: Buffer): Section[] {
    const sections: Section[] = [];
    for (let start = output.indexOf(this.#marker); start >= 0; ) {
      const bodyStart = output.indexOf('\n', start) + 1 || output.length;
      const next = output.indexOf(this.#marker, bodyStart);
      const name = output.toString('latin1', start + this.#marker.length, bodyStart - 1);
      sections.push({ name, body: output.subarray(bodyStart, next < 0 ? undefined : next) });
      start = next;
    }
    return sections;
  }
}

/** The line that begins a section, to be put between double quotes. */
export function heading(name: string): string {
  return `\${_m}${name}\n`;
}

/** The command that begins a section. */
export function begin(name: string): string {
  return `echo \${_m}${name}`;
}

/**
 * A command to run after `program` has failed on some file. It tries `harmlessCall`, and if that fails too, the task
 * fails and names the program. Otherwise the fault was the file's.
 */
export function unlessBroken(program: string, harmlessCall: string): string {
  return `{ ${harmlessCall} >/dev/null || ${begin(BROKEN + program)}; }`;
}

/** The command that prints a whole section, whose body is the value of a shell word. */
export function print(name: string, value: string): string {
  return `printf '%s${name}\\n%s' $_m ${value}`;
}

/** The last section of each name. */
export type SectionsByName = ReadonlyMap<string, Buffer>;

export function byName(sections: readonly Section[]): SectionsByName {
  return new Map(sections.map(({ name, body }) => [name, body]));
}

/** A section's text, without the newline that its tool added. */
export function lineOf(answers: SectionsByName, name: string): string | undefined {
  const body = answers.get(name);
  return body === undefined ? undefined : decodeLossless(body).replace(/\n$/, '');
}
