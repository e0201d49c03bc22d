// Translates tsible's events into the calls that Ansible makes on a callback plugin.
import { dirname, resolve } from 'node:path';
import type { CallbackArgument, CallbackCall, CallbackTask } from '../../../bridge/index.js';
import type { Location } from '../../../errors/index.js';
import type { EventOf, ResultEvent, RunEvent, TaskInfo } from '../../../events/index.js';
import { Dict, encode, type Value } from '../../../values/index.js';

const RESULT_METHODS = { ok: 'ok', changed: 'ok', skipped: 'skipped', failed: 'failed', unreachable: 'unreachable' };
const ASYNC_METHODS = { running: 'poll', ok: 'ok', failed: 'failed' };

export interface CallOptions {
  readonly cwd: string;
  readonly isAdHoc: boolean;
}

export function callsFor(event: RunEvent, { cwd, isAdHoc }: CallOptions): CallbackCall[] {
  switch (event.type) {
    case 'playbook-start': {
      const path = isAdHoc ? '__adhoc_playbook__' : event.path;
      return [call('playbook_on_start', [{ playbook: { path, directory: dirname(resolve(cwd, path)) } }])];
    }
    case 'play-start':
      return [call('playbook_on_play_start', [playOf(event)])];
    case 'no-hosts-matched':
      return [call('playbook_on_no_hosts_matched', [])];
    case 'no-hosts-remaining':
      return [call('playbook_on_no_hosts_remaining', [])];
    case 'task-start':
      return taskStartCalls(event);
    case 'host-start':
      return [call('runner_on_start', [{ host: event.host }, { task: taskOf(event.task) }])];
    case 'handler-notified':
      return [call('playbook_on_notify', [{ task: taskOf(event.task) }, { host: event.host }])];
    case 'item-result': {
      const method = RESULT_METHODS[event.status === 'unreachable' ? 'failed' : event.status];
      const result = resultOf(event, { _ansible_item_label: event.label, _ansible_item_result: true });
      return [...diffCalls(event, result), call(`runner_item_on_${method}`, [result])];
    }
    case 'task-result': {
      // Callbacks tell the summary of a loop by its `results`, which `no_log` has removed.
      const result = resultOf(event, event.hasItems && !event.result.has('results') ? { results: [] } : {});
      const keywords: CallbackCall['keywords'] = event.status === 'failed' ? { ignore_errors: event.isIgnored } : {};
      const ending = call(`runner_on_${RESULT_METHODS[event.status]}`, [result], keywords);
      return event.endsRun ? [] : [...diffCalls(event, result), ending];
    }
    case 'task-retry': {
      const { attempt, retriesLeft } = event;
      return [call('runner_retry', [resultOf(event, { attempts: attempt, retries: attempt + retriesLeft })])];
    }
    case 'async-status': {
      const { host, jobId, state } = event;
      const data = encode(Dict.from({ ansible_job_id: jobId, started: true, finished: state !== 'running' }));
      const result = { task: taskOf(event.task), host, data, delegate: null, error: null };
      return [call(`runner_on_async_${ASYNC_METHODS[state]}`, [{ result }])];
    }
    case 'included': {
      const { target, hosts, label = null } = event;
      return [call('playbook_on_include', [{ included: { task: taskOf(event.task), target, hosts, label } }])];
    }
    case 'recap':
      return [call('playbook_on_stats', [statsOf(event)])];
    default:
      return [];
  }
}

function call(method: string, given: CallbackArgument[], keywords: CallbackCall['keywords'] = {}): CallbackCall {
  return { method: `v2_${method}`, arguments: given, keywords };
}

/** tsible has no `host-start` event for an include, but Ansible starts one on each host like any task. */
function taskStartCalls({ task: info, hosts }: EventOf<'task-start'>): CallbackCall[] {
  const task = { task: taskOf(info) };
  return [
    info.isHandler
      ? call('playbook_on_handler_task_start', [task])
      : call('playbook_on_task_start', [task], { is_conditional: false }),
    ...(info.kind === 'include' ? hosts : []).map((host) => call('runner_on_start', [{ host }, task])),
  ];
}

function diffCalls({ diff, status }: ResultEvent, result: CallbackArgument): CallbackCall[] {
  return diff !== undefined && (status === 'ok' || status === 'changed') ? [call('on_file_diff', [result])] : [];
}

function playOf({ name, checkMode, location, keywords }: EventOf<'play-start'>): CallbackArgument {
  const all = keywords().set('name', name).set('check_mode', checkMode);
  return { play: { keywords: encode(all), path: pathOf(location) } };
}

function taskOf(task: TaskInfo): CallbackTask {
  const { id, isHandler, action, writtenAction, name, checkMode, location, role } = task;
  const { id: definitionId, keywords } = task.definition();
  return {
    id,
    definitionId,
    isHandler,
    module:
      !action.includes('.') && (task.kind === 'include' || task.kind === 'meta') ? `ansible.builtin.${action}` : action,
    path: pathOf(location),
    keywords: encode(keywords.set('name', name).set('action', writtenAction).set('check_mode', checkMode)),
    role: role === undefined ? null : { name: role.shortName, path: role.path, collection: role.collection ?? null },
  };
}

function resultOf(event: ResultEvent, added: Readonly<Record<string, Value>> = {}): CallbackArgument {
  const { task, host, delegate, fault, isShown, result } = event;
  const data = new Dict([...result, ...Object.entries(added)]).set('_ansible_no_log', result.has('censored'));
  if (isShown) data.set('_ansible_verbose_always', true);
  if (task.kind === 'facts') data.set('_ansible_verbose_override', true);
  if (delegate !== undefined)
    data.set('_ansible_delegated_vars', Dict.from({ ansible_host: delegate.address ?? delegate.name }));
  return {
    result: {
      task: taskOf(task),
      host,
      delegate: delegate?.name ?? null,
      data: encode(data),
      error: fault?.message ?? null,
    },
  };
}

function statsOf({ hosts, customStats }: EventOf<'recap'>): CallbackArgument {
  const counts = Array.from(
    hosts,
    ([host, { failed, unreachable, ...others }]) => [host, { ...others, failures: failed, dark: unreachable }] as const,
  );
  return { stats: { hosts: counts, custom: encode(new Dict(customStats)) } };
}

function pathOf(location: Location | undefined): string {
  return location === undefined ? '' : `${location.file}:${location.line}`;
}
