import { DIFF_BYTES, type FileNode, type FileStat, type PlannedContent, type TouchedPath } from '../../host/index.js';
import { Dict } from '../../values/index.js';
import { actionOf, type Difference, differingFields, type Fields } from './difference.js';

const EMPTY: PlannedContent = { size: 0, sha1: '', bytes: Buffer.alloc(0) };
const PASSWORD_FILES = /^\/etc\/g?shadow-?$/;

export function fileDifference(
  path: string,
  { before, authorship }: TouchedPath,
  after: FileNode | undefined,
  {
    showsPrivateFiles,
    removedEntries,
  }: { readonly showsPrivateFiles: boolean; readonly removedEntries?: number | undefined },
): Difference | undefined {
  if (before === undefined && after === undefined) return undefined;
  const modified = ({ mtime }: FileStat): string | undefined => (after?.hasSetTime ? timeText(mtime) : undefined);
  const fields = differingFields(
    before && {
      ...fieldsOf(before.stat, before.target, after?.stat),
      modified: modified(before.stat),
      entries: removedEntries?.toString(),
    },
    after && {
      ...fieldsOf(after.stat, after.target, before?.stat),
      modified: modified(after.stat),
      attributes: after.flagChanges.join(' ') || undefined,
    },
  );
  const common = { kind: 'file', name: path, action: actionOf(before, after), fields, authorship } as const;
  const [old, next] = [before?.stat.kind === 'file' ? before.content : EMPTY, after?.content];
  if (old === undefined || next === undefined || (next.sha1 !== undefined && old.sha1 === next.sha1))
    return fields.length > 0 ? common : undefined;
  if (next.sha1 === undefined) return { ...common, diffOmitted: 'unknown' };
  if (authorship.isHidden) return { ...common, diffOmitted: 'hidden' };
  const stats = [before?.stat.kind === 'file' ? before.stat : undefined, after?.stat];
  if (!showsPrivateFiles && isPrivate(path, stats, [old, next])) return { ...common, diffOmitted: 'private' };
  // Such as the skeleton of a new home. Its lines would only drown the report.
  if (before === undefined && next.onHost !== undefined)
    return { ...common, checksum: next.sha1, fields: [...fields, { name: 'copy of', after: next.onHost }] };
  return { ...common, checksum: next.sha1, ...contentDiff(path, old, next) };
}

/** An account that keeps its name and changes its id is shown by its ids. */
function fieldsOf(stat: FileStat, target: string | undefined, other: FileStat | undefined): Fields {
  const { kind, mode, uid, gid, label } = stat;
  const owner = other?.owner === stat.owner && other?.uid !== uid ? undefined : stat.owner;
  const group = other?.group === stat.group && other?.gid !== gid ? undefined : stat.group;
  const octal = kind === 'link' ? undefined : mode.toString(8).padStart(4, '0');
  return {
    type: kind,
    target,
    mode: octal,
    owner: owner ?? String(uid),
    group: group ?? String(gid),
    secontext: label,
  };
}

/** A time that is only "now" would make equal hosts differ. */
function timeText(seconds: number): string {
  const isOfThisPlan = !Number.isInteger(seconds) && seconds * 1000 >= performance.timeOrigin;
  return isOfThisPlan ? 'the time of the run' : new Date(seconds * 1000).toISOString();
}

/** A report is pasted where more people read it than may read such a file on the host. */
function isPrivate(
  path: string,
  stats: readonly (FileStat | undefined)[],
  contents: readonly PlannedContent[],
): boolean {
  return (
    PASSWORD_FILES.test(path) ||
    stats.some((stat) => stat !== undefined && (stat.mode & 0o044) === 0) ||
    contents.some(({ bytes }) => bytes?.includes('PRIVATE KEY-----'))
  );
}

function contentDiff(
  path: string,
  old: PlannedContent,
  next: PlannedContent,
): Pick<Difference, 'diff' | 'diffOmitted'> {
  if (old.sha1 === undefined) return { diffOmitted: 'unknown' };
  const [before, after] = [old.bytes, next.bytes];
  if (before === undefined || after === undefined || Math.max(old.size, next.size) > DIFF_BYTES)
    return { diffOmitted: 'too-large' };
  if ([before, after].some((bytes) => bytes.includes(0))) return { diffOmitted: 'binary' };
  return { diff: Dict.from({ before_header: path, after_header: path, before: textOf(before), after: textOf(after) }) };
}

/** Many hosts have the same content, and share its text. */
const texts = new WeakMap<Buffer, string>();

function textOf(bytes: Buffer): string {
  const text = texts.get(bytes) ?? bytes.toString();
  texts.set(bytes, text);
  return text;
}
