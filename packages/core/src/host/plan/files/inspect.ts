import { posix } from 'node:path';
import type { TreeQuery } from '../../files/entries.js';
import type { AccountIds, FileQuery, FileState, Inspection, InspectOptions } from '../../files/index.js';
import { type FileAccess, withNames } from './access.js';
import { describePlanned, type Ends } from './describe.js';
import { mayGetFolders, noteObservation, type Observation, observationOf, type Use } from './doubts.js';
import { entriesOf } from './listing.js';
import type { Place } from './walk.js';

/** The keys of a result that describe a file with values that only its real creation gives. */
const SET_BY_THE_HOST = 'atime mtime ctime inode dev blocks block_size mimetype charset version'.split(' ');

/** The real host answers, in one round trip, for each path on whose way nothing is planned. */
export async function inspectPlanned(
  access: FileAccess,
  queries: readonly FileQuery[],
  options: InspectOptions,
): Promise<Inspection> {
  const { findings } = access;
  const { exists = [], bulk } = options;
  findings.readsContent ||= queries.some(({ contentUpTo }) => contentUpTo !== undefined);
  const asked = await locate(access, [...queries.map(({ path }) => path), ...exists, ...(bulk?.paths ?? [])]);
  const listed = queries.flatMap(({ path, tree }) => (tree && mayMeetPlanned(access, tree) ? path : []));
  const planned = (path: string): Ends | undefined => {
    const ends = asked.get(path);
    return ends?.own.isPlanned || ends?.followed.isPlanned || listed.includes(path) ? ends : undefined;
  };
  const unplanned = queries.filter(({ path }) => planned(path) === undefined);
  const real = await access.files.inspect(unplanned, options);
  const files: FileState[] = [];
  for (const query of queries) {
    const ends = planned(query.path);
    const onHost = real.files[unplanned.indexOf(query)];
    const state = ends
      ? await describePlanned(access, query, ends)
      : onHost && (await withPlannedNames(access, onHost));
    if (state !== undefined) files.push(noteQuery(access, query, state, asked.get(query.path)));
  }
  const existing = new Set(
    exists.filter((path) => (planned(path) ? planned(path)?.followed.node : real.existing.has(path))),
  );
  for (const path of exists) {
    const place = asked.get(path)?.followed;
    notePath(access, path, place && { ...place, doubt: place.doubtOfExistence }, existing.has(path), {});
  }
  const entries = new Map([...real.bulk].filter(([path]) => planned(path) === undefined));
  const nodes = (bulk?.paths ?? []).flatMap((path) => {
    const node = (bulk?.follow ? planned(path)?.followed.node : undefined) ?? planned(path)?.own.node;
    return node === undefined ? [] : [[path, node] as const];
  });
  for (const [path, entry] of await entriesOf(access, new Map(nodes), bulk ?? {})) entries.set(path, entry);
  for (const path of bulk?.paths ?? [])
    notePath(access, path, asked.get(path)?.own, entries.has(path), { isCompared: bulk?.checksum !== undefined });
  return { ...real, ...accountIds(access, options, real), files, existing, bulk: entries };
}

/** Whether a listing can reach a planned file from a directory that holds none: through a link of either kind. */
function mayMeetPlanned({ findings }: FileAccess, { follow, throughLinks }: TreeQuery): boolean {
  return Boolean(follow || throughLinks || findings.machine.files.hasChangedHardLink);
}

/** While no file is planned, this costs nothing. */
async function locate(access: FileAccess, paths: readonly string[]): Promise<Map<string, Ends>> {
  const tree = access.findings.machine.files;
  if (tree.touched.size === 0) return new Map();
  const given = paths.filter((path) => path !== '');
  const followed = await tree.locate(access, given, true);
  const own = await tree.locate(access, given, false);
  return new Map(
    given.flatMap((path, at) => (own[at] && followed[at] ? [[path, { own: own[at], followed: followed[at] }]] : [])),
  );
}

function noteQuery(access: FileAccess, query: FileQuery, state: FileState, ends: Ends | undefined): FileState {
  const { findings, actor } = access;
  const use = {
    isCompared: Boolean(query.checksums?.length) && query.contentUpTo === undefined,
    isListed: Boolean(query.tree),
  };
  const path = posix.resolve(actor.cwd, state.realPath);
  const exists = (query.follow ? state.followed : state.stat) !== undefined;
  const missing =
    exists || state.belowFile ? [] : [...state.missingParents.map((parent) => posix.resolve(actor.cwd, parent)), path];
  const place = query.follow ? ends?.followed : ends?.own;
  const observation: Observation = place ? observationOf(place) : { path, exists, missing, since: 0, doubt: undefined };
  if (place !== undefined) notePlace(access, place);
  noteObservation(findings, observation, use);
  if (!state.isDirectory) findings.noteUseOfFile(observation.path);
  for (const name of state.tree.keys()) findings.noteUseOfFile(posix.join(observation.path, name));
  return mayGetFolders(findings, observation) ? { ...state, missingParents: [] } : state;
}

function notePath(access: FileAccess, given: string, place: Place | undefined, exists: boolean, use: Use): void {
  const path = posix.resolve(access.actor.cwd, given);
  if (place !== undefined) notePlace(access, place);
  const onHost = { path, exists, missing: exists ? [] : [path], since: 0, doubt: undefined };
  noteObservation(access.findings, place ? observationOf(place) : onHost, use);
  if (use.isCompared) access.findings.noteUseOfFile(place?.path ?? path);
}

function notePlace({ findings, managesFiles }: FileAccess, { path, node, isPlanned }: Place): void {
  if (!isPlanned) return;
  findings.noteReadOfPlan();
  const authorship = findings.machine.files.touched.get(path)?.authorship;
  if (managesFiles) authorship?.hosts.add(findings.identity.host);
  if (managesFiles || !(node?.isPlanned || node?.holdsPlanned)) return;
  const reason = `The times, inode and type of content of ${path} are known only once it is written.`;
  findings.noteUnknownResult(reason, SET_BY_THE_HOST, [...(authorship?.tasks ?? [])].at(-1));
}

async function withPlannedNames(access: FileAccess, state: FileState): Promise<FileState> {
  const { subjects, files } = access.findings.machine;
  if (!subjects.hasAccounts) return state;
  const [stat, followed] = await Promise.all(
    [state.stat, state.followed].map((one) => {
      if (one === undefined) return undefined;
      files.accountNames.user.set(one.uid, one.owner);
      files.accountNames.group.set(one.gid, one.group);
      return withNames(access, one);
    }),
  );
  return { ...state, stat, followed };
}

function accountIds({ findings }: FileAccess, { owner, group }: InspectOptions, real: AccountIds): AccountIds {
  const { subjects, unseen } = findings.machine;
  function idOf(kind: 'user' | 'group', name: string | undefined, onHost: number | undefined): number | undefined {
    if (!name) return undefined;
    const planned = subjects.idOf(kind, name);
    if (planned !== undefined) findings.noteReadOfPlan();
    const waitsOn = unseen.assumedTasks.at(-1);
    const id = planned === undefined ? onHost : (planned ?? undefined);
    const absence =
      id === undefined && waitsOn ? { waitsOn, reason: `That task may add the ${kind} ${name}.` } : undefined;
    const cause = subjects.doubtOf(kind, name) ?? (absence && (unseen.mayAdd(kind, name) ?? absence));
    findings.noteUnknown(cause);
    return id ?? (cause && subjects.placeholderId(name));
  }
  return { uid: idOf('user', owner, real.uid), gid: idOf('group', group, real.gid) };
}
