import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { type ChecksumAlgorithm, type DetailQuery, type Details, detailScript, parseDetails } from './details.js';
import followLinkScript from './follow-link.sh';
import mimeTypeScript from './mime-type.sh';
import { begin, heading, lineOf, print, type Script, type SectionsByName, unlessBroken } from './script.js';
import { type FileStat, parseStat } from './stat.js';

export interface PathQuery extends DetailQuery {
  readonly path: string;
  /** For a link, also describe what it points to. Content and checksums are read through links only with this. */
  readonly follow?: boolean | undefined;
  /** Which paths get a `realPath`. `follow` implies `link`. */
  readonly resolve?: 'link' | 'any' | undefined;
  /** Read a regular file, if it has at most this many bytes. */
  readonly contentUpTo?: number | undefined;
  readonly checksums?: readonly ChecksumAlgorithm[] | undefined;
  /** Leave out the checksums of a file that has more bytes than this. */
  readonly checksumsUpTo?: number | undefined;
  /** For a missing path, describe the nearest folder above it. */
  readonly ancestor?: boolean | undefined;
  readonly mime?: boolean | undefined;
}

export interface PathState extends Details {
  readonly path: string;
  /** The stat of the path itself. Absent if the path does not exist. */
  readonly stat: FileStat | undefined;
  /** Like `stat`, but for a link it describes the target, if `follow` was set and the target exists. */
  readonly followed: FileStat | undefined;
  /** The absolute path with no link in it, if that was asked. Otherwise `path`. */
  readonly realPath: string;
  /** These five follow symbolic links. */
  readonly resolves: boolean;
  readonly isDirectory: boolean;
  readonly readable: boolean;
  readonly writable: boolean;
  readonly executable: boolean;
  readonly content: Buffer | undefined;
  readonly checksums: ReadonlyMap<ChecksumAlgorithm, string>;
  /** As `file --mime` prints it. */
  readonly mime: string | undefined;
  /** The folders above the path that do not exist, outermost first. */
  readonly missingParents: readonly string[];
  readonly ancestor: FileStat | undefined;
  /** The path appears missing only because a parent directory lacks search permission. */
  readonly denied: boolean;
  /** The path is missing, and something above it is not a folder. */
  readonly belowFile: boolean;
  /**
   * Why a link in the path cannot be resolved, other than a missing target. For the last component it needs `follow`.
   */
  readonly linkFault: string | undefined;
}

const RESOLVE = `${begin('real')}; readlink -f "$_p" || readlink -m "$_p" 2>/dev/null || ${unlessBroken('readlink', 'readlink -f /')}`;

const EXPLAIN_LINK = `${begin('link-fault')}; stat -L "$_p" 2>&1 >/dev/null`;

const IS_THERE = '{ [ -e "$_p" ] || [ -L "$_p" ]; }';

/**
 * A path may vanish between the test and `stat`, as a lock file does. It then counts as missing. Any other failure ends
 * the script.
 */
const UNLESS_GONE = `{ ${IS_THERE} && exit 1; }`;

export function pathScript(query: PathQuery, script: Script): string {
  return `_p=${script.path(query.path)}
if ${IS_THERE} && { _s=$(stat -c "$_f" "$_p") || ${UNLESS_GONE}; }; then
  _seen=$_seen$_s
  _a=; for _l in e d r w x; do test -$_l "$_p" && _a=$_a$_l; done
  printf %s "${heading('stat')}$_s${heading('access')}$_a"
  ${detailScript(query)}
  ${query.resolve === 'any' ? RESOLVE : query.follow || query.resolve ? `if [ -L "$_p" ]; then ${RESOLVE}; fi` : ''}
  ${query.follow ? followLinkScript.text : ''}
  ${query.mime ? mimeTypeScript.text : ''}
  ${query.contentUpTo !== undefined || query.checksums?.length ? contentScript(query) : ''}
else ${ancestorScript(query, script)}
fi`;
}

function contentScript({ follow, contentUpTo, checksums = [], checksumsUpTo }: PathQuery): string {
  // An MD5 sum beside another one is only for a result, and a host may lack the program.
  const onFailure = (algorithm: string): string => (algorithm === 'md5' && checksums.length > 1 ? ':' : 'exit');
  const hash = checksums.map((algorithm) => `${begin(algorithm)}; ${algorithm}sum <"$_p" || ${onFailure(algorithm)}`);
  const limit = Math.min(contentUpTo ?? -1, Number.MAX_SAFE_INTEGER);
  const otherwise = checksumsUpTo === undefined ? 'else' : `elif [ "$_n" -le ${checksumsUpTo} ]; then`;
  return `if [ -f "$_p" ] && [ -r "$_p" ]${follow ? '' : ' && [ ! -L "$_p" ]'}; then _n=\${_s%% *}
    if _small; then ${print('content', '"$_t"')}
    elif [ "$_n" -le ${limit} ]; then ${begin('content')}; cat "$_p" || exit
    ${otherwise} ${hash.join('; ') || ':'}; fi
  fi`;
}

function ancestorScript({ path, ancestor }: PathQuery, script: Script): string {
  const describe = ancestor ? `${begin('ancestor')}; stat -Lc "$_f" "$_l";` : '';
  const parents = parentsOf(path).map((parent) => script.path(parent));
  return `_n=0; for _l in ${parents.join(' ')}; do
    if [ -d "$_l" ]; then [ -x "$_l" ] || ${begin('denied')}; ${describe} break; fi
    if [ -e "$_l" ]; then ${begin('below-file')}; break; fi
    if [ -L "$_l" ]; then ${EXPLAIN_LINK}; fi
    _n=$((_n + 1))
  done; ${print('missing', '$_n')}`;
}

/** Innermost first. */
function parentsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === path ? [] : [parent, ...parentsOf(parent)];
}

export function parsePathState({ path, checksums = [] }: PathQuery, answers: SectionsByName): PathState {
  const [stat, followed, ancestor] = ['stat', 'followed', 'ancestor'].map((name) => {
    const line = lineOf(answers, name);
    return line === undefined ? undefined : parseStat(line);
  });
  const access = lineOf(answers, 'access') ?? '';
  const content = answers.get('content');
  const details = parseDetails(answers);
  return {
    ...details,
    path,
    stat,
    followed: stat?.kind === 'link' ? followed : stat,
    realPath: lineOf(answers, 'real') || (answers.has('real') ? linkDestination(path, details.target ?? '') : path),
    resolves: access.includes('e'),
    isDirectory: access.includes('d'),
    readable: access.includes('r'),
    writable: access.includes('w'),
    executable: access.includes('x'),
    content,
    checksums: new Map(checksums.flatMap((algorithm) => checksumOf(algorithm, content, answers))),
    mime: lineOf(answers, 'mime'),
    missingParents: parentsOf(path)
      .slice(0, Number(lineOf(answers, 'missing') ?? 0))
      .reverse(),
    ancestor,
    denied: answers.has('denied'),
    belowFile: answers.has('below-file'),
    linkFault: /: (?!No such file)([^:]+)$/.exec(lineOf(answers, 'link-fault') ?? '')?.[1],
  };
}

function checksumOf(
  algorithm: ChecksumAlgorithm,
  content: Buffer | undefined,
  answers: SectionsByName,
): [ChecksumAlgorithm, string][] {
  const sum = content ? createHash(algorithm).update(content).digest('hex') : lineOf(answers, algorithm)?.split(' ')[0];
  return sum ? [[algorithm, sum]] : [];
}

/** The path that a link points to. It is not normalised, since `..` after a link depends on that link's target. */
export function linkDestination(link: string, target: string): string {
  return target.startsWith('/') ? target : `${posix.dirname(link)}/${target}`;
}
