import type { PlannedTask, UnknownCause } from '../../values/index.js';
import type { SideEffects } from './host-plan.js';
import { isWithin, overlaps } from './mentions.js';

/** Where packages put files. A package that writes elsewhere, as in a home, breaks an assumption that the plan names. */
export const PACKAGE_FOLDERS: readonly string[] = [
  ...['boot', 'etc', 'opt', 'run', 'srv', 'bin', 'sbin', 'lib', 'lib64'].map((name) => `/${name}`),
  ...['bin', 'sbin', 'lib', 'lib64', 'libexec', 'include', 'share', 'src'].map((name) => `/usr/${name}`),
  ...['backups', 'cache', 'lib', 'log', 'mail', 'opt', 'run', 'spool', 'www'].map((name) => `/var/${name}`),
];

interface Step extends SideEffects {
  readonly task: PlannedTask;
}

/** The earlier tasks on one machine whose work the plan cannot see, such as commands and new packages. */
export class UnseenWork {
  readonly #steps: Step[] = [];
  /** Those that may have changed anything, which later answers assume that they did not. The list is replaced and never changed, so answers can share it. */
  assumedTasks: readonly PlannedTask[] = [];

  /** The number of steps so far. What is planned now is not affected by them. */
  get count(): number {
    return this.#steps.length;
  }

  add(task: PlannedTask, effects: SideEffects): void {
    this.#steps.push({ ...effects, task });
    if (effects.mayChangeAnything && this.assumedTasks.at(-1) !== task)
      this.assumedTasks = [...this.assumedTasks, task];
  }

  /** Why a missing path may exist after all, or a directory have more entries. Only the steps from `since` count. */
  mayCreate(path: string, since = 0): UnknownCause | undefined {
    const isAffected = (folders: readonly string[] = []): boolean => folders.some((folder) => overlaps(path, folder));
    const step =
      this.#find(since, ({ creates }) => isAffected(creates)) ??
      this.#find(since, ({ rewrites }) => isAffected(rewrites));
    return step && { waitsOn: step.task, reason: `That task may create ${path}, or files in it.` };
  }

  mayRewrite(path: string, since = 0): UnknownCause | undefined {
    const step = this.#find(since, ({ rewrites = [] }) => rewrites.some((folder) => isWithin(path, folder)));
    return step && { waitsOn: step.task, reason: `That task may change ${path}.` };
  }

  mayAdd(kind: string, name: string): UnknownCause | undefined {
    const step = this.#find(0, ({ mentions }) => mentions?.includes(name) ?? false);
    return step && { waitsOn: step.task, reason: `That task may add the ${kind} ${name}.` };
  }

  #find(since: number, fits: (step: Step) => boolean): Step | undefined {
    return this.#steps.findLast((step, at) => at >= since && fits(step));
  }
}
