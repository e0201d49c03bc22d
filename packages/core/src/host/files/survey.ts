import { ModuleError } from '../module-error.js';
import mountUsageScript from './mount-usage.sh';
import ownNamesScript from './own-names.sh';
import readFilesScript from './read-files.sh';
import runScriptsScript from './run-scripts.sh';
import {
  begin,
  byName,
  print,
  Script,
  type Section,
  type SectionsByName,
  type Shell,
  unlessBroken,
  word,
} from './script.js';

/** A command that runs only if the path `when` exists and the path `unless` does not. It may be a shell's builtin. */
export interface Probe {
  readonly argv: readonly string[];
  readonly input?: string;
  readonly when?: string;
  readonly unless?: string;
  /** Commands to run instead if the probe prints nothing. */
  readonly otherwise?: readonly (readonly string[])[];
  /** If the program is installed and fails, so does the task. Otherwise a failure only omits the probe. */
  readonly mustWork?: boolean;
  /**
   * The command runs for each name in the folder, with `prefix` and the name as one more argument. Its output follows a
   * line `==> NAME <==`.
   */
  readonly forEach?: { readonly folder: string; readonly prefix?: string };
}

/** Patterns are absolute paths with `*` and `[...]` globs. They are not quoted, so they must never come from a user. */
export interface SurveyRequest {
  /** Patterns of small text files to read. One process reads them all. */
  readonly read?: readonly string[];
  /** Patterns of paths to test for existence, which starts no process. */
  readonly list?: readonly string[];
  /** Patterns of links to read. One process reads them all. */
  readonly links?: readonly string[];
  readonly probes?: Readonly<Record<string, Probe>>;
  /** Ask the resolver for the names of the host's own address. */
  readonly ownNames?: boolean;
  /** Measure the usage of device and network mounts, with this timeout in seconds for the network ones. */
  readonly mountTimeout?: number;
  /** Run each file of this folder that has the suffix, or read it if it is not executable. */
  readonly scripts?: { readonly folder: string; readonly suffix: string };
}

export interface MountUsage {
  readonly blockSize: number;
  readonly fragmentSize: number;
  readonly blocks: number;
  readonly blocksAvailable: number;
  readonly inodes: number;
  readonly inodesAvailable: number;
}

export interface ScriptOutput {
  readonly path: string;
  readonly rc: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Anything that is missing, unreadable or fails is omitted. */
export interface Survey {
  readonly files: ReadonlyMap<string, string>;
  readonly paths: ReadonlySet<string>;
  readonly links: ReadonlyMap<string, string>;
  /** The output of each probe that succeeded. */
  readonly probes: ReadonlyMap<string, string>;
  readonly ownNames: readonly string[];
  readonly usage: ReadonlyMap<string, MountUsage>;
  readonly scripts: readonly ScriptOutput[];
}

/** Reads many parts of the system in one round trip and with few processes. */
export async function survey(shell: Shell, request: SurveyRequest): Promise<Survey> {
  const { read = [], list = [], links = [], probes = {}, ownNames, mountTimeout, scripts } = request;
  const script = new Script();
  const lines = [
    // These are the user's programs, so they run first, in the user's locale.
    scripts
      ? `${runScriptsScript.text}_run_scripts ${script.path(scripts.folder)}/*${script.argument(scripts.suffix)}`
      : '',
    'export LC_ALL=C',
    read.length > 0 ? `${readFilesScript.text}${begin('files')}; _read_files ${read.join(' ')} || exit` : '',
    'exec 2>/dev/null',
    `_l=; for _p in ${list.join(' ')}; do [ -e "$_p" ] && _l="$_l$_p\n"; done; ${print('paths', '"$_l"')}`,
    links.length > 0 ? `${begin('links')}; QUOTING_STYLE=literal ls -ldn ${links.join(' ')}` : '',
    ...Object.entries(probes).map(([name, probe]) => probeScript(name, probe)),
    ownNames ? ownNamesScript.text : '',
    mountTimeout === undefined
      ? ''
      : `${mountUsageScript.text}${begin('usage')}; _usage ${script.argument(String(mountTimeout))}`,
  ];
  const { rc, sections, stderr } = await script.run(shell, lines.join('\n'));
  if (rc !== 0) throw new ModuleError('file-unreadable', `Could not read the system's files: ${stderr.trim()}`);
  const answers = byName(sections);
  const text = (name: string): string => answers.get(name)?.toString() ?? '';
  return {
    files: parseFiles(text('files')),
    paths: new Set(text('paths').split('\n').slice(0, -1)),
    links: new Map(Array.from(text('links').matchAll(/ (\/\S+) -> (.*)$/gm), ([, path = '', to = '']) => [path, to])),
    probes: parseProbes(Object.keys(probes), answers),
    ownNames: (text('names').split('\n')[0] ?? '').trim().split(/\s+/).slice(1),
    usage: parseUsage(text('usage')),
    scripts: parseScripts(sections),
  };
}

function probeScript(name: string, { argv, input, when, unless, otherwise, mustWork, forEach }: Probe): string {
  const command = (words: readonly string[]): string => words.map(word).join(' ');
  const conditions = [
    when && `[ -e ${word(when)} ]`,
    unless && `[ ! -e ${word(unless)} ]`,
    `command -v ${word(argv[0] ?? '')} >/dev/null`,
  ];
  const once = input === undefined ? command(argv) : `printf %s ${word(input)} | ${command(argv)}`;
  const first =
    forEach === undefined
      ? once
      : `for _p in ${word(forEach.folder)}/*; do _p=\${_p##*/}; printf '\\n==> %s <==\\n' "$_p"; ${once} ${word(forEach.prefix ?? '')}"$_p" || :; done`;
  const failed = mustWork ? unlessBroken(argv[0] ?? '', 'false') : begin(`failed-${name}`);
  const run = otherwise
    ? `_o=$(${first}); if [ -n "$_o" ]; then printf '%s\\n' "$_o"; else _o=false; ${otherwise.map((words) => `${command(words)} && _o=true`).join('; ')}; $_o || ${failed}; fi`
    : `${first} || ${failed}`;
  return `if ${conditions.filter(Boolean).join(' && ')}; then ${begin(`probe-${name}`)}; ${run}; fi`;
}

function parseFiles(text: string): Map<string, string> {
  const pieces = text.split(/\n==> (\/.*) <==\n/);
  return new Map(pieces.flatMap((path, at) => (at % 2 === 1 ? [[path, pieces[at + 1] ?? '']] : [])));
}

function parseProbes(names: readonly string[], answers: SectionsByName): Map<string, string> {
  const succeeded = names.filter((name) => answers.has(`probe-${name}`) && !answers.has(`failed-${name}`));
  return new Map(succeeded.map((name) => [name, String(answers.get(`probe-${name}`))]));
}

function parseUsage(text: string): Map<string, MountUsage> {
  const usage = new Map<string, MountUsage>();
  for (const [, numbers = '', path = ''] of text.matchAll(/^((?:\d+ ){6})(.*)$/gm)) {
    const [blockSize = 0, fragmentSize = 0, blocks = 0, blocksAvailable = 0, inodes = 0, inodesAvailable = 0] = numbers
      .split(' ')
      .map(Number);
    usage.set(path, { blockSize, fragmentSize, blocks, blocksAvailable, inodes, inodesAvailable });
  }
  return usage;
}

function parseScripts(sections: readonly Section[]): ScriptOutput[] {
  return sections.flatMap(({ name }, at) => {
    if (name !== 'script') return [];
    const [path = '', stdout = '', rc, stderr = ''] = sections.slice(at, at + 4).map(({ body }) => body.toString());
    return { path, rc: Number(rc), stdout, stderr };
  });
}
