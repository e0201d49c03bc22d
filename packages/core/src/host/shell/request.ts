import { ValueError } from '../../errors/index.js';
import { encodeLossless, quoteShellWord } from '../../text/index.js';
import type { Stream } from '../command.js';

/** Larger input is sent raw. That takes one more round trip, but the shell need not parse it. */
const INLINE_INPUT_BYTES = 32 * 1024;

export interface Job {
  /** Shell text that gets `words` as its arguments. Without it, `words` is a program and its arguments. */
  readonly script?: string | undefined;
  readonly words: readonly string[];
  readonly stdin?: string | Uint8Array | Stream | undefined;
  readonly cwd?: string | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly ownPipes?: boolean | undefined;
}

export type Payload = Uint8Array | Stream;

export interface Request {
  readonly text: string;
  /** Raw input, each to be sent when the shell asks for it. */
  readonly payloads: readonly Payload[];
}

/** Turns jobs into the text for one shell, and remembers which scripts that shell already holds. */
export class RequestWriter {
  readonly #scripts = new Map<string, string>();

  /** Relays pay off only in a shell that takes many requests. */
  constructor(private readonly shell = { hasRelays: true }) {}

  /** The braces make the shell parse the whole request first, so one that is cut short runs nothing. */
  write(jobs: readonly Job[], marker: string): Request {
    const parts = jobs.map((job) => ({ job, setup: setupText(job), words: job.words.map(quote).join(' ') }));
    const lines = [`{ _t_marker=${marker}`];
    const payloads: Payload[] = [];
    for (const { job, setup, words } of parts) {
      const body = job.script === undefined ? `_t_exec ${words}` : this.#scriptText(job.script, words, lines);
      if (job.ownPipes) lines.push(`_t_job() { ${setup}${body}; }`);
      const isRelayed = this.shell.hasRelays && usesRelays(job);
      const command = job.ownPipes ? '_t_piped' : `(${setup}${body}) 2>&4 3>&- 4>&- 5>&- 6>&-`;
      const end = isRelayed ? '_t_end_relayed' : '_t_end';
      lines.push(isRelayed ? '_t_relayed' : withInput(command, job.stdin, payloads));
      lines.push(`${end} $?`);
    }
    return { text: `${lines.join('\n')}; }\n`, payloads };
  }

  #scriptText(script: string, words: string, lines: string[]): string {
    let name = this.#scripts.get(script);
    if (name === undefined) {
      name = `_t_script${this.#scripts.size}`;
      lines.push(`${name}=${quote(script)}`);
      this.#scripts.set(script, name);
    }
    return `set -- ${words}; eval "$${name}"`;
  }
}

/** The line that replaces a shell with a program. */
export function execText({ words, env }: Pick<Job, 'words' | 'env'>): string {
  return `${setupText({ words, env })}exec ${words.map(quote).join(' ')}\n`;
}

/** A job with input runs in a pipeline, where it cannot switch the shell's relays. */
export function usesRelays({ ownPipes = false, stdin }: Job): boolean {
  return ownPipes && !stdin?.length;
}

function setupText({ cwd, env = {} }: Job): string {
  const assignments = Object.entries(env).map(([name, value]) => `${variableName(name)}=${quote(value)}`);
  const exported = assignments.length === 0 ? '' : `export ${assignments.join(' ')} 2>/dev/null; `;
  // A leading `./` keeps `cd` from searching CDPATH, and from reading `-` as the last folder.
  return cwd === undefined ? exported : `_t_cd ${quote(cwd.startsWith('/') ? cwd : `./${cwd}`)}; ${exported}`;
}

function withInput(command: string, stdin: Job['stdin'], payloads: Payload[]): string {
  if (stdin === undefined || stdin.length === 0) return `${command} </dev/null`;
  const bytes = typeof stdin === 'string' ? encodeLossless(stdin) : stdin;
  if (bytes instanceof Uint8Array && bytes.length <= INLINE_INPUT_BYTES) {
    return `printf '${printfFormat(Buffer.from(bytes))}' | ${command}`;
  }
  payloads.push(bytes);
  return `_t_say send; _t_receive ${bytes.length} | { ${command}; _t_drain $?; }`;
}

function printfFormat(bytes: Buffer): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return bytes.toString('latin1').replace(/^-|['%\\]|[^ -~\n]/g, octal);
}

function quote(text: string): string {
  if (text.includes('\0')) throw new ValueError('null-byte', 'A command, path or variable cannot hold a null byte.');
  return quoteShellWord(text);
}

function variableName(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name)) return name;
  throw new ValueError('environment-name', `'${name}' cannot be the name of an environment variable.`, {
    hint: 'Use letters, digits and underscores, and do not start with a digit.',
  });
}
