import { ContentStore, type Files, type Host, PlannedHost, PlannedMachine, TaskFindings } from '../host/index.js';

export interface PlannedTaskHost {
  readonly host: Host;
  /** What the task has learnt, such as why its answer is unknown. */
  readonly findings: TaskFindings;
}

export interface HostPlanner {
  /** All that the tasks so far have planned. */
  readonly machine: PlannedMachine;
  /** The host as the next task of the plan sees it. */
  nextTask(): PlannedTaskHost;
}

/** A plan for one host. With `uid`, its tasks act as a planned user: modes alone decide, and no program runs. */
export function planFor(real: Host, { uid }: { readonly uid?: number } = {}): HostPlanner {
  const machine = new PlannedMachine(new ContentStore());
  const account = { name: 'tester', comment: '', home: '/', shell: '/bin/sh', shadow: undefined };
  const user = uid === undefined ? undefined : { ...account, uid, gid: uid };
  let id = 0;
  return {
    machine,
    nextTask() {
      const task = { id: ++id, title: `task ${id}`, action: 'test', isHandler: false, location: undefined };
      const findings = new TaskFindings(machine, { task, host: 'host', isHidden: false });
      return { host: new PlannedHost(real, findings, { isManaging: true, user }), findings };
    },
  };
}

/** The same files, said to be writable, so that any user can test a plan of root's. Nothing is written. */
export function allWritable(files: Files): Files {
  return {
    ...files,
    async inspect(queries, options) {
      const found = await files.inspect(queries, options);
      for (const state of found.files) Object.assign(state, { writable: state.resolves });
      return found;
    },
  };
}
