import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import type { Location } from '../errors/index.js';
import type { EventListener, EventOf, HostCounts, TaskInfo } from '../events/index.js';
import { Dict, toJson, type Value } from '../values/index.js';
import { sliceMark } from './slice-mark.js';
import { withTextKeys } from './text/result.js';

/** A play or a task, as the document describes it. */
interface Section {
  readonly head: Dict;
  readonly duration: Dict;
}

/** One document at the run's end, in the shape that Ansible's `json` callback gives. */
export function jsonReporter(
  write: (text: string) => void,
  { showCustomStats }: { readonly showCustomStats: boolean },
): EventListener {
  const plays: Value[] = [];
  const tasks = new Map<number, Section & { readonly hosts: Dict }>();
  let play: (Section & { readonly tasks: Value[] }) | undefined;
  let recap: EventOf<'recap'> | undefined;
  let slice: EventOf<'run-start'>['slice'];
  let playbook: string | undefined;
  let run: EventOf<'playbook-start'>['run'];

  function startPlay({ name, location }: EventOf<'play-start'>): void {
    play = { ...section(name, location), tasks: [] };
    plays.push(Dict.from({ play: play.head, tasks: play.tasks }));
    tasks.clear();
  }

  function startTask({ id, title, location }: TaskInfo): void {
    const task = { ...section(title, location), hosts: new Dict() };
    tasks.set(id, task);
    play?.tasks.push(Dict.from({ task: task.head, hosts: task.hosts }));
  }

  function addResult(event: EventOf<'task-result'>): void {
    const task = tasks.get(event.task.id);
    task?.hosts.set(event.host, resultOf(event));
    for (const ended of [task, play]) ended?.duration.set('end', timestamp());
  }

  function end({ exitCode }: EventOf<'run-end'>): void {
    if (plays.length === 0 && slice === undefined) return;
    const document = documentOf(plays, recap, showCustomStats);
    if (slice !== undefined) document.set('_tsible', sliceMark({ ...slice, playbook, run, exitCode }));
    write(documentText(document));
  }

  return (event) => {
    if (event.type === 'run-start') slice = event.slice;
    if (event.type === 'playbook-start') playbook ??= basename(event.path);
    if (event.type === 'playbook-start') run = event.run;
    if (event.type === 'play-start') startPlay(event);
    if (event.type === 'task-start') startTask(event.task);
    if (event.type === 'task-result') addResult(event);
    if (event.type === 'recap') recap = event;
    if (event.type === 'run-end') end(event);
  };
}

function section(name: string, location: Location | undefined): Section {
  const duration = Dict.of(['start', timestamp()]);
  const path = location === undefined ? '' : `${location.file}:${location.line}`;
  return { duration, head: Dict.from({ name, id: randomUUID(), path, duration }) };
}

/** Ansible's times have microseconds. */
function timestamp(): string {
  return new Date().toISOString().replace('Z', '000Z');
}

/** As in Ansible, `failed` and `skipped` are there only where they hold. */
function resultOf({ result, status, task, durationMs, attempts }: EventOf<'task-result'>): Dict {
  const shown = new Dict(result).set('action', task.writtenAction).set('_ansible_no_log', result.has('censored'));
  for (const key of ['failed', 'skipped']) shown.delete(key);
  if (status === 'failed' || status === 'skipped' || status === 'unreachable') shown.set(status, true);
  return shown.set('_tsible', Dict.from({ duration_ms: Math.round(durationMs), attempts }));
}

function documentOf(plays: Value[], recap: EventOf<'recap'> | undefined, showCustomStats: boolean): Dict {
  const counts = ({ failed, ...others }: HostCounts): Dict => Dict.from({ ...others, failures: failed });
  const custom = new Dict(showCustomStats ? recap?.customStats : []);
  const global = custom.get('_run') ?? new Dict();
  custom.delete('_run');
  const stats = new Dict(Array.from(recap?.hosts ?? [], ([host, own]) => [host, counts(own)]));
  return Dict.from({ plays, stats, custom_stats: custom, global_custom_stats: global });
}

export function documentText(document: Dict): string {
  return `${toJson(withTextKeys(document), { indent: '    ', sortKeys: true })}\n`;
}
