import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import type { Location } from '../errors/index.js';
import type { EventListener, EventOf, HostCounts } from '../events/index.js';
import { compareText, Dict } from '../values/index.js';
import { RunningCounts } from './counts.js';
import { JsonStream, jsonText } from './json-stream.js';
import { sliceMark } from './slice-mark.js';
import { TextSpool } from './spool.js';

/** A play or a task, as the document describes it. */
interface Section {
  readonly head: Dict;
  readonly duration: Dict;
}

interface OpenTask extends Section {
  /** Buffers the task's results until it ends, so that the hosts can be written in order. */
  readonly spool: TextSpool;
  readonly results: Map<string, readonly [from: number, to: number]>;
}

/** One document in the shape that Ansible's `json` callback gives. It is written task by task, and `run-end` completes it. */
export function jsonReporter(write: (text: string) => void, showsCustomStats: () => boolean): EventListener {
  const document = new PlaysWriter(new JsonStream(write));
  const counts = new RunningCounts();
  let recap: EventOf<'recap'> | undefined;
  let slice: EventOf<'run-start'>['slice'];
  let playbook: string | undefined;
  let run: EventOf<'playbook-start'>['run'];

  function end({ exitCode }: EventOf<'run-end'>): void {
    const custom = new Dict(showsCustomStats() ? recap?.customStats : []);
    const global = custom.get('_run') ?? new Dict();
    custom.delete('_run');
    const rest = Dict.from({ stats: statsOf(counts.hosts), custom_stats: custom, global_custom_stats: global });
    const combinations = Object.fromEntries(recap?.combinations ?? []);
    if (slice !== undefined) rest.set('_tsible', sliceMark({ ...slice, playbook, run, combinations, exitCode }));
    document.end(rest);
  }

  return (event) => {
    counts.note(event);
    if (event.type === 'run-start') slice = event.slice;
    if (event.type === 'playbook-start') playbook ??= basename(event.path);
    if (event.type === 'playbook-start') run = event.run;
    if (event.type === 'play-start') document.startPlay(event);
    if (event.type === 'task-start') document.startTask(event);
    if (event.type === 'task-result') document.addResult(event);
    if (event.type === 'recap') recap = event;
    if (event.type === 'run-end') end(event);
  };
}

/** A play's or task's description is written after its content, since its end time is known only then. */
class PlaysWriter {
  readonly #tasks = new Map<number, OpenTask>();
  /** Under `free`, the id of the task that each host started last. */
  readonly #latest = new Map<string, number>();
  #play: (Section & { readonly isLockstep: boolean }) | undefined;
  #hasBegun = false;

  constructor(private readonly stream: JsonStream) {}

  startPlay({ name, location, isLockstep }: EventOf<'play-start'>): void {
    this.#endPlay();
    this.#play = { ...section(name, location), isLockstep };
    this.stream.begin('{');
    this.stream.begin('[', 'tasks');
  }

  /** Under `free`, tasks overlap, so each is held until its host begins the next. */
  startTask({ task, hosts }: Pick<EventOf<'task-start'>, 'task' | 'hosts'>): void {
    if (this.#play === undefined) return;
    const { isLockstep } = this.#play;
    if (isLockstep) this.#endTasks();
    for (const host of isLockstep ? [] : hosts) {
      this.#endTask(this.#latest.get(host) ?? task.id);
      this.#latest.set(host, task.id);
    }
    this.#tasks.set(task.id, { ...section(task.title, task.location), spool: new TextSpool(), results: new Map() });
  }

  addResult(event: EventOf<'task-result'>): void {
    if (!this.#tasks.has(event.task.id)) this.startTask({ task: event.task, hosts: [event.host] });
    const task = this.#tasks.get(event.task.id);
    if (task === undefined) return;
    for (const ended of [task, this.#play]) ended?.duration.set('end', timestamp());
    const from = task.spool.length;
    task.spool.add(jsonText(resultOf(event)));
    task.results.set(event.host, [from, task.spool.length]);
  }

  end(rest: Dict): void {
    this.#endPlay();
    this.stream.end();
    for (const [key, value] of rest) this.stream.put(String(key), value);
    this.stream.end();
  }

  /** Afterwards the stream is inside the list of plays. */
  #endPlay(): void {
    if (!this.#hasBegun) {
      this.stream.begin('{');
      this.stream.begin('[', 'plays');
      this.#hasBegun = true;
    }
    if (this.#play === undefined) return;
    this.#endTasks();
    this.stream.end();
    this.stream.put('play', this.#play.head);
    this.stream.end();
  }

  #endTasks(): void {
    for (const id of this.#tasks.keys()) this.#endTask(id);
  }

  #endTask(id: number): void {
    const task = this.#tasks.get(id);
    if (task === undefined) return;
    const { head, spool, results } = task;
    this.#tasks.delete(id);
    this.stream.begin('{');
    this.stream.begin('{', 'hosts');
    for (const [host, [from, to]] of [...results].sort(([a], [b]) => compareText(a, b)))
      this.stream.putText(host, (write) => spool.replay(from, to, write));
    spool.close();
    this.stream.end();
    this.stream.put('task', head);
    this.stream.end();
  }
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

/** As in Ansible, `failed` and `skipped` are present only when true. */
function resultOf({ result, status, task, durationMs, attempts }: EventOf<'task-result'>): Dict {
  const shown = new Dict(result).set('action', task.writtenAction).set('_ansible_no_log', result.has('censored'));
  for (const key of ['failed', 'skipped']) shown.delete(key);
  if (status === 'failed' || status === 'skipped' || status === 'unreachable') shown.set(status, true);
  return shown.set('_tsible', Dict.from({ duration_ms: Math.round(durationMs), attempts }));
}

function statsOf(hosts: ReadonlyMap<string, HostCounts>): Dict {
  const counts = ({ failed, ...others }: HostCounts): Dict => Dict.from({ ...others, failures: failed });
  return new Dict(Array.from(hosts, ([host, own]) => [host, counts(own)]));
}

export function documentText(document: Dict): string {
  return `${jsonText(document)}\n`;
}
