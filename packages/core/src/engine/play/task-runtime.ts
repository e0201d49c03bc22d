import { setTimeout as sleep } from 'node:timers/promises';
import { reasonOf } from '../../errors/index.js';
import type { Play } from '../../playbook/index.js';
import type { BackgroundJob, TaskRuntime } from '../task/runtime.js';
import type { HostStates } from './host-states.js';
import type { RunState } from './run-state.js';

type OfBatch = Pick<TaskRuntime, 'play' | 'playHosts' | 'collections' | 'isSplit' | 'debugsFailures'>;

export function createTaskRuntime(run: RunState, hostStates: HostStates, batch: OfBatch): TaskRuntime {
  const { project, connections, options, signal, stopSignal, emit } = run;
  return {
    ...batch,
    project,
    connections,
    passwords: options,
    signal,
    stopSignal,
    get isHalted() {
      return run.isHalted;
    },
    emit,
    stop: () => run.stop(),
    pause: (ms) => sleep(ms, undefined, { signal: stopSignal }).catch(() => stopSignal.throwIfAborted()),
    keepInBackground: (job, work) => void run.background.push(superviseJob(run, batch.play, job, work)),
    hasChanged: (host) => run.stats.hasChanged(host.name),
    hasLeftRun: (host) => run.hasLeftRun(host),
    wouldRescue: (host) => hostStates.wouldRescue(host),
  };
}

/**
 * In Ansible the job would survive a lost connection. Here it cannot, so its host counts as unreachable and the run
 * fails.
 */
async function superviseJob(
  run: RunState,
  play: Play,
  { leaf, host, title }: BackgroundJob,
  work: Promise<void>,
): Promise<void> {
  const recordEnd = run.recorder.startBackground(play, leaf, host);
  try {
    await work;
    recordEnd();
  } catch (error) {
    run.project.warn(`The async job of '${title}' was lost on ${host.name}: ${reasonOf(error)}`, leaf.position);
    if (run.signal.aborted || run.unreachable.has(host.name)) return;
    run.unreachable.add(host.name);
    run.stats.count(host.name, 'unreachable');
  }
}
