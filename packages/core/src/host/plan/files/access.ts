import type { FileStat } from '../../files/index.js';
import type { Host } from '../../host.js';
import type { TaskFindings } from '../task-findings.js';
import accountNamesScript from './account-names.sh';
import type { FileNode } from './node.js';
import type { RealFiles } from './tree.js';

/** All that one task's file calls work with. */
export interface FileAccess extends RealFiles {
  /** The real host. */
  readonly host: Host;
  readonly findings: TaskFindings;
  /** False for a module that never changes anything. The planned files that it reads are not its host's changes. */
  readonly managesFiles: boolean;
  /** The real directories that the host has said this task may write to. */
  readonly writableFolders: Set<FileNode>;
}

/** Gives a file the names that its owner and group will have. */
export async function withNames({ host, findings }: FileAccess, stat: FileStat): Promise<FileStat> {
  const { subjects, files } = findings.machine;
  const { user, group } = files.accountNames;
  if (!user.has(stat.uid) || !group.has(stat.gid)) {
    const { stdout } = await host.script(accountNamesScript, [String(stat.uid), String(stat.gid)], { onlyReads: true });
    const [owner, entry] = stdout.split('\0');
    user.set(stat.uid, owner?.trim() || undefined);
    group.set(stat.gid, entry?.split(':')[0] || undefined);
  }
  return {
    ...stat,
    owner: subjects.nameOf('user', stat.uid, user.get(stat.uid)),
    group: subjects.nameOf('group', stat.gid, group.get(stat.gid)),
  };
}
