import {
  type Change,
  claimTemporaryPath,
  commandFailure,
  type FileEntry,
  ModuleError,
  type PlainObject,
  releaseTemporaryPath,
  type Undoable,
} from '@tsible/core/module';
import { attributeChanges, mergeAttributeChanges, type WantedAttributes } from '../../shared/attributes.js';
import { joinPath } from '../../shared/folders.js';
import { temporaryFolder } from '../../shared/scratch.js';
import { applyChanges } from '../../shared/text-file.js';
import type { Archive, Destination, UnarchiveContext } from './archive.js';
import { readEntries } from './destination.js';
import { memberPath, writtenPaths } from './members.js';

/** What a task knows of `dest` before it opens the archive. */
export interface Place {
  /** The real path of `dest`. */
  readonly root: string;
  readonly isWritable: boolean;
  readonly wanted: WantedAttributes;
  /** Identifies the extraction whose completion `creates` indicates. */
  readonly work: string | undefined;
}

/** Extracts the archive and sets the task's attributes. If either fails, `dest` is left as it was. */
export async function extract(
  context: UnarchiveContext,
  archive: Archive,
  destination: Destination,
  place: Place,
): Promise<PlainObject> {
  const { host } = context;
  const { root, linkedFolders } = destination;
  const store = claimTemporaryPath(
    place.isWritable && !archive.emptiesFolders ? root : await temporaryFolder(host),
    place.work,
  );
  const before = new Map(Array.from(destination.before, ([path, entry]) => [path, entry?.stat]));
  const { uid } = await host.identity();
  const members = uid === 0 || archive.overwrites ? [] : archive.members.map(memberPath);
  const foreign = new Set(members.filter((path) => before.get(path)?.kind === 'file' && before.get(path)?.uid !== uid));
  const change = host.files.undoable({ root, store, before, linkedFolders, foreign, overwrites: archive.overwrites });
  try {
    const command = archive.extraction(destination);
    const result = await change.run(command);
    if (result.rc !== 0) throw commandFailure(command, result);
    await finish(context, archive, destination, place, change).catch(async (error: unknown) => {
      if (error instanceof ModuleError) await change.undo();
      throw error;
    });
    return { cmd: command.argv, rc: result.rc, out: result.stdout, err: result.stderr };
  } finally {
    releaseTemporaryPath(store);
  }
}

async function finish(
  context: UnarchiveContext,
  archive: Archive,
  destination: Destination,
  { root, wanted }: Place,
  change: Undoable,
): Promise<void> {
  const written = await readEntries(context, root, attributedPaths(archive, destination));
  await applyChanges(context, planAttributes(root, written, wanted));
  await change.keep([...written].flatMap(([path, { stat }]) => (stat.kind === 'file' ? path : [])));
}

/** The paths that get the task's attributes. For a linked folder that the archive names, that is the folder. */
export function attributedPaths({ members }: Archive, { linkedFolders }: Destination): string[] {
  const named = new Set(members.map(memberPath));
  return writtenPaths(members).flatMap((path) => {
    if (!linkedFolders.has(path)) return path || '.';
    return named.has(path) ? `${path}/.` : [];
  });
}

export function planAttributes(
  root: string,
  entries: Iterable<readonly [string, FileEntry | undefined]>,
  wanted: WantedAttributes,
): Change[] {
  const changes = [...entries].flatMap(([path, entry]) =>
    entry ? attributeChanges(joinPath(root, path), wanted.plan({ ...entry, ...entry.stat })) : [],
  );
  return mergeAttributeChanges(changes);
}
