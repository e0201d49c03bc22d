import type { EventListener, ResultEvent } from '../../events/index.js';
import { toText } from '../../values/index.js';
import { printDiff } from './diff.js';
import { formatFault, printWarning } from './fault.js';
import type { TextOptions } from './options.js';
import { formatJson, formatResult, visibleResult } from './result.js';
import type { Screen, Tone } from './screen.js';
import { printOutput } from './stream.js';

const WORDS = { ok: 'SUCCESS', changed: 'CHANGED', skipped: 'SKIPPED', failed: 'FAILED', unreachable: 'UNREACHABLE' };
const TONES: Readonly<Record<ResultEvent['status'], Tone>> = {
  ok: 'ok',
  changed: 'changed',
  skipped: 'skip',
  failed: 'error',
  unreachable: 'unreachable',
};

/** Ansible's `minimal` and `oneline` output, as ad hoc commands print it: results without banners or a recap. */
export function briefReporter(screen: Screen, options: TextOptions, style: 'minimal' | 'oneline'): EventListener {
  return (event) => {
    if (event.type === 'warning') printWarning(screen, event);
    if (event.type === 'output' && options.isStreaming) printOutput(screen, event);
    if (event.type !== 'task-result') return;
    if (style === 'oneline') return screen.line(`${event.host} | ${oneLine(event, options)}`, TONES[event.status]);
    if (event.fault?.hint !== undefined) screen.errorLine(formatFault(event.fault), 'error');
    if (event.status === 'changed') printDiff(screen, event.diff, options.diffContext);
    screen.line(`${event.host} | ${minimal(event, options)}`, TONES[event.status]);
  };
}

function minimal(event: ResultEvent, options: TextOptions): string {
  if (event.status === 'skipped') return WORDS.skipped;
  if (isCommandOutput(event))
    return `${WORDS[event.status]} | rc=${field(event, 'rc') || -1} >>\n${field(event, 'stdout')}${field(event, 'stderr')}${field(event, 'msg')}\n`;
  return `${headline(event)} => ${formatResult(event, options, true)}`;
}

function oneLine(event: ResultEvent, { verbosity }: TextOptions): string {
  if (event.status === 'skipped') return WORDS.skipped;
  if (event.status === 'unreachable') return `UNREACHABLE!: ${field(event, 'msg')}`;
  if (event.status === 'failed' || !isCommandOutput(event)) {
    return `${headline(event)} => ${formatJson(visibleResult(event, verbosity), event.isShown ? '    ' : '').replaceAll('\n', '')}`;
  }
  const stream = (name: string): string =>
    `(${name}) ${field(event, name).replaceAll('\n', '\\n').replaceAll('\r', '\\r')}`;
  return `${WORDS[event.status]} | rc=${field(event, 'rc')} | ${stream('stdout')}${field(event, 'stderr') === '' ? '' : ` ${stream('stderr')}`}`;
}

function headline({ status, task }: ResultEvent): string {
  if (status === 'changed' && task.kind === 'debug') return WORDS.ok;
  return `${WORDS[status]}${status === 'failed' || status === 'unreachable' ? '!' : ''}`;
}

function isCommandOutput({ task, status, result }: ResultEvent): boolean {
  return task.kind === 'command' && status !== 'unreachable' && !result.has('ansible_job_id');
}

function field({ result }: ResultEvent, name: string): string {
  return toText(result.get(name) ?? '');
}
