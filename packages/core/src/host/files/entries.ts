import { decodeLossless } from '../../text/index.js';
import { type ChecksumAlgorithm, type DetailQuery, type Details, detailScript, parseDetails } from './details.js';
import { begin, heading, pathBatches, print, type Script, type Section, unlessBroken, word } from './script.js';
import { type FileStat, parseStat, setStatFormat } from './stat.js';

export interface EntryQuery extends DetailQuery {
  /** The checksum to compute for regular files. */
  readonly checksum?: ChecksumAlgorithm | undefined;
  /** Look up the names of owners and groups, which doubles the cost. */
  readonly names?: boolean | undefined;
  /** Describe what links point to. A broken link is described as itself. */
  readonly follow?: boolean | undefined;
}

export interface TreeQuery extends EntryQuery {
  readonly depth?: number | undefined;
  /** Go into folders that links point to, as `follow` also does. */
  readonly throughLinks?: boolean | undefined;
}

/** One path of a tree or bulk query. A few processes read all of the paths. */
export interface FileEntry extends Details {
  readonly stat: FileStat;
  readonly checksum: string | undefined;
}

/** Describes each of the paths that exists. */
export function entriesScript(paths: readonly string[], query: EntryQuery, script: Script): string {
  const calls = pathBatches(paths).map((batch) => `_entries${batch}`);
  return `_entries() (\n${batchScript(query)}\n)\n${script.once(calls.join('\n'))}`;
}

/** Describes everything under the directory `$_p`. If part of it cannot be read, it prints the section `partial`. */
export function treeScript(query: TreeQuery): string {
  const options = `-mindepth 1${query.depth === undefined ? '' : ` -maxdepth ${query.depth}`}`;
  const batch = word(`eval "$_t_dialect"\n${batchScript(query)}`);
  const find = `_m=$_m _t_dialect=\${_t_dialect-} find ${query.follow || query.throughLinks ? '-L' : '-H'} "$_p" ${options} -exec sh -c ${batch} sh {} +`;
  return `if [ -d "$_p" ]; then ${find} || { ${begin('partial')}; ${unlessBroken('find', 'find / -prune')}; }; fi`;
}

/** Checksum tools escape unusual file names in different ways, so such files are hashed one by one. */
function batchScript(query: EntryQuery): string {
  const { checksum, follow, flags, defaultLabel } = query;
  const stat = `"${heading('entry')}$_f/$_name" "$@" 2>/dev/null`;
  const name = print('name', '"$_p"');
  const sumIsBroken = unlessBroken(`${checksum}sum`, `${checksum}sum </dev/null`);
  const hash = `if [ -f "$_p" ]${follow ? '' : ' && [ ! -L "$_p" ]'}; then case $_p in
    *[![:print:]]*|*\\\\*) ${name}; ${begin('sum')}; ${checksum}sum <"$_p" || ${sumIsBroken};;
    *) _l=$_l$_p$IFS;;
  esac; fi`;
  return `${setStatFormat({ names: query.names ?? false })}
stat -c ${stat} || ${unlessBroken('stat', 'stat -c "$_f" /')}${follow ? `; stat -Lc ${stat}` : ''}
set -f; _l=; IFS='\n'
for _p; do
  if [ -${flags || defaultLabel ? 'e "$_p" ] || [ -' : ''}L "$_p" ]; then ${name}; ${detailScript(query)}; fi
  ${checksum ? hash : ''}
done
if [ -n "$_l" ]; then ${begin('sums')}; ${checksum}sum $_l || ${sumIsBroken}; fi
exit 0`;
}

const NO_DETAILS = parseDetails(new Map());

/** The entries by the name that the script was given or found. */
export function parseEntries(sections: readonly Section[]): Map<string, FileEntry> {
  const stats = new Map<string, FileStat>();
  const checksums = new Map<string, string>();
  const details = new Map<string, Map<string, Buffer>>();
  let current = '';
  for (const { name, body } of sections) {
    const text = decodeLossless(body);
    if (name === 'entry') {
      const end = text.indexOf('/', text.indexOf('|', text.indexOf('|g=') + 1));
      stats.set(text.slice(end + 1, -1), parseStat(text.slice(0, end)));
    } else if (name === 'sums') {
      for (const [, sum = '', path = ''] of text.matchAll(/^(\w+) [ *](.*)$/gm)) checksums.set(path, sum);
    } else if (name === 'name') current = text;
    else if (name === 'sum') checksums.set(current, text.replace(/ .*/s, ''));
    else details.set(current, (details.get(current) ?? new Map()).set(name, body));
  }
  const entries = new Map<string, FileEntry>();
  for (const [path, stat] of stats) {
    const printed = details.get(path);
    entries.set(path, { stat, checksum: checksums.get(path), ...(printed ? parseDetails(printed) : NO_DETAILS) });
  }
  return entries;
}
