import type { RunEvent, Task } from '@tsible/library';
import { addItem, addLine, addOutput, addResult, keep, stateOf } from './detail.js';
import {
  type Host,
  hasDetail,
  isActive,
  isFailure,
  noCounts,
  type RunState,
  type State,
  type Step,
  type TaskRecord,
} from './run.js';

const KEPT_TASKS = 5000;
const KEPT_WARNINGS = 200;

type HostEvent = Extract<RunEvent, { readonly host: string }>;

/**
 * Folds one event into the state. It reads no clock and does no I/O. It works in place, so that an event costs the
 * same with any number of hosts.
 */
export function reduce(run: RunState, event: RunEvent): void {
  switch (event.type) {
    case 'playbook-start':
      run.playbook = event.path;
      run.checkMode = event.checkMode;
      break;
    case 'play-start':
      run.play = { name: event.name, isLockstep: event.isLockstep, records: new Map() };
      // A host that failed earlier appears here only after `meta: clear_host_errors`.
      for (const name of event.hosts) hostOf(run, name).failure = undefined;
      break;
    case 'task-start':
      startTask(run, event);
      break;
    case 'included':
      for (const name of event.hosts) include(run, stepOf(run, name, event), event);
      break;
    case 'warning':
      addWarning(run, event);
      break;
    case 'resume':
      run.resume = event;
      break;
    case 'interrupt':
      run.interrupt = event.stage;
      break;
    case 'recap':
      run.recap = event;
      break;
    case 'run-end':
      run.end = event;
      break;
    default:
      if ('host' in event) advance(run, stepOf(run, event.host, event), event);
  }
}

function advance(run: RunState, step: Step, event: HostEvent): void {
  if (event.type === 'task-result') {
    addResult(step, event);
    step.durationMs = event.durationMs;
    const isHandled = isFailure(event.status) && (event.isIgnored || event.isRescued);
    finish(run, step, isHandled ? (event.isIgnored ? 'ignored' : 'rescued') : stateOf(event), event.time);
    return;
  }
  if (step.state !== 'waiting' && !isActive(step.state)) return;
  step.startedAt ??= Date.parse(event.time);
  setState(step, 'running');
  switch (event.type) {
    case 'output':
      addOutput(step, event.text, event.stream);
      break;
    case 'transfer':
      step.transfer = event;
      if (event.bytes !== event.totalBytes) setState(step, 'transferring');
      break;
    case 'retry':
      step.retry = { attempt: event.attempt, at: Date.parse(event.time) + event.delayMs, reason: retryReason(event) };
      addLine(step, `attempt ${event.attempt} failed: ${step.retry.reason}`);
      setState(step, 'retrying');
      break;
    case 'async-status':
      addLine(step, `job ${event.jobId}: ${event.state}`);
      break;
    case 'notice':
      addLine(step, event.text);
      break;
    case 'item-result':
      addItem(step, event);
      break;
  }
}

function retryReason({ reason, retriesLeft }: RunEvent<'retry'>): string {
  return `${reason.slice(0, 200)}${retriesLeft === undefined ? '' : ` (${retriesLeft} left)`}`;
}

function startTask(run: RunState, event: RunEvent<'task-start'>): void {
  run.progress = Math.max(run.progress, event.progress);
  // No result follows a `meta`, so its hosts would wait for ever.
  if (event.task.kind === 'meta') return;
  const record = recordOf(run, event.task, event.time);
  for (const name of event.hosts) addStep(hostOf(run, name), event.task, record);
}

function include(run: RunState, step: Step, { target, time }: RunEvent<'included'>): void {
  step.message = `included ${target}`;
  // An include in a loop emits this event several times.
  if (step.state === 'waiting' || isActive(step.state)) finish(run, step, 'ok', time);
}

function finish(run: RunState, step: Step, state: State, time: string): void {
  setState(step, state);
  step.record.endedAt = Date.parse(time);
  if (isFailure(state)) step.host.failure ??= step;
  if (state !== 'skipped' && hasDetail(step)) step.host.lastWithDetail = step;
  keep(isFailure(state) ? run.archives.failures : run.archives.others, step);
}

function setState(step: Step, state: State): void {
  step.record.counts[step.state]--;
  step.record.counts[state]++;
  step.state = state;
}

function hostOf({ hosts, play }: RunState, name: string): Host {
  const host = hosts.get(name) ?? { kind: 'host', name, play, steps: new Set() };
  host.play = play;
  hosts.set(name, host);
  return host;
}

function stepOf(run: RunState, name: string, { task, time }: { readonly task: Task; readonly time: string }): Step {
  const current = run.hosts.get(name)?.current;
  return current?.task.id === task.id ? current : addStep(hostOf(run, name), task, recordOf(run, task, time));
}

function addStep(host: Host, task: Task, record: TaskRecord): Step {
  const before = host.current;
  if (before !== undefined && (before.state === 'waiting' || isActive(before.state))) {
    before.record.counts[before.state]--;
    before.record.steps.delete(before);
    host.steps.delete(before);
  }
  const step: Step = { kind: 'step', task, record, host, state: 'waiting', output: '', diff: '', message: '' };
  record.counts.waiting++;
  record.steps.add(step);
  host.steps.add(step);
  host.current = step;
  return step;
}

function recordOf({ play, tasks }: RunState, task: Task, time: string): TaskRecord {
  const place = play.isLockstep
    ? String(task.id)
    : `${task.position?.file}:${task.position?.line}:${task.position?.column}:${task.name}`;
  const known = play.records.get(place);
  if (known !== undefined) return known;
  if (tasks.length === 2 * KEPT_TASKS) tasks.splice(0, KEPT_TASKS);
  if (play.records.size === KEPT_TASKS) play.records.clear();
  const startedAt = Date.parse(time);
  const record: TaskRecord = {
    kind: 'task',
    task,
    startedAt,
    endedAt: startedAt,
    counts: noCounts(),
    steps: new Set(),
  };
  play.records.set(place, record);
  tasks.push(record);
  return record;
}

function addWarning(run: RunState, warning: RunEvent<'warning'>): void {
  const key = `${warning.position?.file}:${warning.position?.line}:${warning.message}`;
  if (run.warnings.size < KEPT_WARNINGS) run.warnings.set(key, warning);
  else if (!run.warnings.has(key)) run.warningsLeftOut++;
}
