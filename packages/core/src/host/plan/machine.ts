import type { PlannedTask, UnknownCause } from '../../values/index.js';
import type { ContentStore } from './files/content.js';
import { FileTree } from './files/tree.js';
import type { PlannedKind } from './host-plan.js';
import { isWithin, overlaps, wordsIn } from './mentions.js';
import { PlannedServers } from './servers.js';
import { Subjects } from './subjects.js';
import { UnseenWork } from './unseen-work.js';

/** What a run would have done to one machine so far. All of its inventory names and become users share it. */
export class PlannedMachine {
  readonly files = new FileTree();
  readonly subjects = new Subjects();
  readonly unseen = new UnseenWork();
  /** The tasks that reported a change in check mode, by their module and arguments. */
  readonly checkedChanges = new Map<string, PlannedTask>();
  /** The files and settings that a task with `no_log` or `diff: false` has used, whether or not it changes them. */
  readonly hiddenFiles = new Set<string>();
  readonly hiddenSettings = new Set<string>();
  /** By uid, the groups that a user is in on the real host. */
  readonly groupIds = new Map<number, readonly number[]>();

  /** The last task that would have changed anything here, apart from commands that run every time or only read. */
  lastTask: PlannedTask | undefined;

  constructor(
    readonly contents: ContentStore,
    readonly servers = new PlannedServers(),
  ) {}

  subjectsFor(kind: PlannedKind): Subjects {
    return kind === 'object' ? this.servers.subjects : this.subjects;
  }

  /** Like `lastTask`, with those commands. */
  get lastUnseenTask(): PlannedTask | undefined {
    return this.lastTask ?? this.unseen.assumedTasks.at(-1);
  }

  /** Whether the real host is all that a run would meet here. */
  get isAsOnHost(): boolean {
    return this.lastUnseenTask === undefined;
  }

  /** A task that could not be judged takes part in the planned changes at or below the paths that it may rewrite. */
  markUncertain(task: PlannedTask, folders: readonly string[]): void {
    for (const [path, { authorship }] of this.files.touched) {
      if (!folders.some((folder) => isWithin(path, folder))) continue;
      authorship.tasks.add(task);
      authorship.isCertain = false;
    }
  }

  /** Why work that sees only the real host may be misled: it names something that the run will have changed. */
  plannedChangeIn(paths: readonly string[], text: string): UnknownCause | undefined {
    for (const path of paths) {
      const cause = this.#plannedChangeAt(path);
      if (cause !== undefined) return cause;
    }
    const waitsOn = this.subjects.lastTaskOf(wordsIn(text));
    return waitsOn && { waitsOn, reason: 'It names a package, service or account which that task changes.' };
  }

  /** Whether the run will have changed this file, or a file in this directory. */
  plannedContentAt(path: string): UnknownCause | undefined {
    const isPlanned = this.files.touched.has(path) || this.files.nodeAt(path)?.holdsPlanned;
    return isPlanned ? this.#plannedChangeAt(path) : this.unseen.mayRewrite(path);
  }

  #plannedChangeAt(path: string): UnknownCause | undefined {
    for (const [touched, { before, authorship }] of this.files.touched) {
      // New attributes of a directory that exists do not change what is in it.
      const isAboveOnly = before?.stat.kind === 'directory' && path.length > touched.length;
      if (overlaps(path, touched) && !isAboveOnly)
        return { waitsOn: [...authorship.tasks].at(-1), reason: `It uses ${path}, which that task changes.` };
    }
    return this.unseen.mayRewrite(path);
  }
}
