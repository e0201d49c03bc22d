// Compares what a machine has with what the run would leave, however many tasks lie between.

import { posix } from 'node:path';
import type { PlannedChange } from '../../events/index.js';
import type { Authorship, FileNode, PlannedMachine, PlannedServers } from '../../host/index.js';
import { STARS } from '../../secrets/index.js';
import type { Difference } from './difference.js';
import { fileDifference } from './file-changes.js';
import { objectDifferences } from './object-changes.js';
import { subjectDifferences } from './subject-changes.js';

export interface NetChange {
  readonly change: PlannedChange;
  readonly hosts: ReadonlySet<string>;
}

export function netChangesOf(machine: PlannedMachine, showsPrivateFiles: boolean): NetChange[] {
  const { files } = machine;
  for (const [name, { authorship }] of machine.subjects.of('setting'))
    authorship.isHidden ||= machine.hiddenSettings.has(name);
  const isRemoved = (path: string): boolean => files.touched.get(path)?.before !== undefined && !files.nodeAt(path);
  // What goes with a removed directory is counted under it, and is not listed.
  const removedBelow = new Map<string, number>();
  const listed = [...files.touched].filter(([path]) => {
    let top = path;
    while (top !== '/' && isRemoved(posix.dirname(top))) top = posix.dirname(top);
    if (top !== path && isRemoved(path)) removedBelow.set(top, (removedBelow.get(top) ?? 0) + 1);
    return top === path;
  });
  const ofFiles = listed
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .flatMap(([path, touched]) => {
      touched.authorship.isHidden ||= machine.hiddenFiles.has(path);
      const options = { showsPrivateFiles, removedEntries: removedBelow.get(path) };
      return fileDifference(path, touched, withLastNames(machine, files.nodeAt(path)), options) ?? [];
    });
  return [...subjectDifferences(machine.subjects), ...ofFiles].map(withAuthors);
}

export function netChangesOfServers({ subjects }: PlannedServers): NetChange[] {
  return objectDifferences(subjects).map(withAuthors);
}

/** A later task may have removed or renumbered the file's owner or group. */
function withLastNames({ files, subjects }: PlannedMachine, node: FileNode | undefined): FileNode | undefined {
  if (node === undefined) return undefined;
  const { uid, gid } = node.stat;
  const owner = subjects.nameOf('user', uid, files.accountNames.user.get(uid));
  const group = subjects.nameOf('group', gid, files.accountNames.group.get(gid));
  return { ...node, stat: { ...node.stat, owner, group } };
}

function withAuthors({ authorship, ...difference }: Difference): NetChange {
  const { isCertain, tasks, hosts } = authorship;
  const nothing = { diff: undefined, diffOmitted: undefined, checksum: undefined };
  return {
    change: { ...nothing, ...difference, ...censored(difference, authorship), isCertain, tasks: [...tasks] },
    hosts,
  };
}

/** The fields whose values cannot be a secret. */
const PLAIN_FIELDS = ['type', 'mode', 'state', 'enabled', 'masked', 'password', 'uid', 'gid', 'version', 'entries'];

/** Under `no_log`, a subject keeps its name, but for what comes from a loop's item. */
function censored(
  { name, fields }: Pick<Difference, 'name' | 'fields'>,
  { secretWords }: Authorship,
): Partial<Difference> {
  if (secretWords === undefined) return {};
  return {
    name: secretWords.reduce((text, word) => text.replaceAll(word, STARS), name),
    fields: fields.map((field) => (PLAIN_FIELDS.includes(field.name) ? field : { name: field.name, after: STARS })),
  };
}
