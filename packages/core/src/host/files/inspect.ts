import { type AccountIds, type AccountQuery, accountScript, parseAccounts } from './accounts.js';
import { type EntryQuery, entriesScript, type FileEntry, parseEntries, type TreeQuery, treeScript } from './entries.js';
import { type PathQuery, type PathState, parsePathState, pathScript } from './path-state.js';
import readSmallFileScript from './read-small-file.sh';
import { begin, byName, operand, Script, type Section, type Shell } from './script.js';
import { setStatFormat } from './stat.js';
import { listTemporaryCommand, parseTemporaryFolders, type TemporaryFolder, USUAL_PARENTS } from './temporary.js';

export interface FileQuery extends PathQuery {
  /** For a folder, list all that is under it. */
  readonly tree?: TreeQuery | undefined;
}

export interface FileState extends PathState {
  /** By path below the folder. */
  readonly tree: ReadonlyMap<string, FileEntry>;
  /** Why part of the tree could not be read, if so. */
  readonly treeFault: string | undefined;
}

export interface InspectOptions extends AccountQuery {
  /** Paths to test only for existence, which starts no process. */
  readonly exists?: readonly string[] | undefined;
  /** Any number of paths. A few processes read all of them. */
  readonly bulk?: (EntryQuery & { readonly paths: readonly string[] }) | undefined;
  /** Times on the target's clock, as `YYYY-MM-DD hh:mm:ss`. */
  readonly localTimes?: readonly string[] | undefined;
  readonly clock?: boolean | undefined;
  /** List the temporary folders in this folder, and in the usual places. */
  readonly temporaryIn?: string | undefined;
}

export interface Inspection<Q extends readonly FileQuery[] = readonly FileQuery[]> extends AccountIds {
  readonly files: { readonly [K in keyof Q]: FileState };
  readonly existing: ReadonlySet<string>;
  readonly bulk: ReadonlyMap<string, FileEntry>;
  /** Each local time as seconds since the epoch. */
  readonly epochs: ReadonlyMap<string, number>;
  /** The target's time in whole seconds since the epoch, if `clock` was asked for. */
  readonly now: number | undefined;
  readonly temporaryFolders: readonly TemporaryFolder[];
}

/** A script for more paths than this is unlikely to be reused, so the host's shell does not cache it. */
const COMMON_PATH_COUNT = 4;

export async function inspect<const Q extends readonly FileQuery[]>(
  shell: Shell,
  queries: Q,
  options: InspectOptions = {},
): Promise<Inspection<Q>> {
  const { exists = [], bulk, localTimes = [], temporaryIn } = options;
  const script = new Script();
  const parts = [
    ...queries.flatMap((query) => [pathScript(query, script), query.tree ? treeScript(query.tree) : '']),
    bulk ? entriesScript(bulk.paths, bulk, script) : '',
    [
      accountScript(options, script),
      options.clock ? `${begin('now')}; date +%s || exit` : '',
      temporaryIn === undefined ? '' : listTemporaryCommand([script.path(temporaryIn), ...USUAL_PARENTS]),
      ...exists.map((path, at) => `[ -e ${script.path(path)} ] && ${begin(`exists${at}`)}`),
      ...localTimes.map((time, at) => `${begin(`time${at}`)}; date -d ${script.argument(time)} +%s || exit`),
    ].join('\n'),
  ];
  const body = parts.map((part, at) => (part === '' ? '' : `${begin(`part${at}`)}\n${part}\n`)).join('');
  const isCommon = queries.length + exists.length <= COMMON_PATH_COUNT;
  const { sections, stderr } = await script.read(
    shell,
    `${setStatFormat()}\n${readSmallFileScript.text}_seen=\n${isCommon ? body : script.once(body)}`,
  );
  const printed = splitParts(sections);
  const part = (at: number): Section[] => printed.get(at) ?? [];
  const files = queries.map((query, at) => ({
    ...parsePathState(query, byName(part(2 * at))),
    tree: relativeTo(query.path, parseEntries(part(2 * at + 1))),
    treeFault: part(2 * at + 1).some(({ name }) => name === 'partial') ? stderr.trim() : undefined,
  }));
  const rest = byName(part(parts.length - 1));
  const seen = files.flatMap(({ stat, followed }) => [stat ?? [], followed ?? []].flat());
  return {
    ...parseAccounts(options, rest, seen),
    files: files as Inspection<Q>['files'],
    existing: new Set(exists.filter((_, at) => rest.has(`exists${at}`))),
    bulk: asAsked(bulk?.paths ?? [], parseEntries(part(parts.length - 2))),
    now: options.clock ? Number(rest.get('now')) : undefined,
    temporaryFolders: parseTemporaryFolders(part(parts.length - 1)),
    epochs: new Map(localTimes.map((time, at) => [time, Number(rest.get(`time${at}`))])),
  };
}

function splitParts(sections: readonly Section[]): Map<number, Section[]> {
  const parts = new Map<number, Section[]>();
  let current: Section[] = [];
  for (const section of sections) {
    if (/^part\d/.test(section.name)) {
      current = [];
      parts.set(Number(section.name.slice('part'.length)), current);
    } else current.push(section);
  }
  return parts;
}

function relativeTo(root: string, entries: ReadonlyMap<string, FileEntry>): Map<string, FileEntry> {
  const prefixLength = operand(root).replace(/\/+$/, '').length;
  return new Map(Array.from(entries, ([path, entry]) => [path.slice(prefixLength).replace(/^\/+/, ''), entry]));
}

function asAsked(paths: readonly string[], entries: ReadonlyMap<string, FileEntry>): Map<string, FileEntry> {
  const found = new Map<string, FileEntry>();
  for (const path of paths) {
    const entry = entries.get(operand(path));
    if (entry !== undefined) found.set(path, entry);
  }
  return found;
}
