import type { Fault, Json, Outcome, RunEvent } from '@tsible/library';
import type { Archive, State, Step } from './run.js';

// These limits are in characters.
const KEPT_TEXT = 32 * 1024;
const KEPT_CAUSE = 2000;
const ARCHIVE_LIMIT = 8 * 1024 * 1024;
/** The estimated size of a step that has no text. */
const STEP_WEIGHT = 200;

/** A substring keeps its whole source string in memory, and a copy does not. */
const copy = (text: string): string => structuredClone(text);

function head(text: string, limit: number): string {
  return text.length <= limit ? text : copy(`${text.slice(0, limit)}…`);
}

/** For a line that is redrawn with carriage returns, keeps only the last version. */
export function collapseRedraws(text: string): string {
  if (!text.includes('\r')) return text;
  const lastDrawing = (line: string): string => line.split('\r').findLast((drawing) => drawing !== '') ?? '';
  return text.split('\n').map(lastDrawing).join('\n') + (text.endsWith('\r') ? '\r' : '');
}

export function addOutput(step: Step, text: string, stream?: 'stdout' | 'stderr'): void {
  const isBroken = stream !== step.stream && step.output !== '' && !step.output.endsWith('\n');
  step.output += isBroken ? `\n${text}` : text;
  step.stream = stream;
  // Cutting only at twice the limit keeps the cost in proportion to the text that arrives.
  if (step.output.length <= 2 * KEPT_TEXT) return;
  const lines = collapseRedraws(step.output.slice(-4 * KEPT_TEXT));
  const end = lines.slice(-KEPT_TEXT);
  step.output = copy(end === lines ? end : `…\n${end.slice(end.slice(0, -1).indexOf('\n') + 1)}`);
}

export function addLine(step: Step, line: string): void {
  addOutput(step, `${line}\n`);
}

export function stateOf({ status, isUnknown }: Outcome): State {
  return isUnknown ? 'unknown' : status;
}

export function addItem(step: Step, item: RunEvent<'item-result'>): void {
  const fault = faultOf(item);
  const said = fault?.message ?? (isDebug(item) ? messageOf(item) : '');
  addLine(step, `${stateOf(item)}: ${head(item.label, 200)}${said === '' ? '' : ` => ${said}`}`);
  addDiff(step, item);
  step.fault ??= fault;
}

export function addResult(step: Step, outcome: Outcome): void {
  if (step.output === '') {
    for (const stream of ['stdout', 'stderr'] as const) {
      const text = outcome.result[stream];
      if (typeof text === 'string' && text !== '') addOutput(step, text, stream);
    }
  }
  addDiff(step, outcome);
  const fault = faultOf(outcome);
  const { rc } = outcome.result;
  if (fault !== undefined && typeof rc === 'number' && rc !== 0) step.rc = rc;
  // The first item that failed says more than the loop's own "One or more items failed".
  step.fault = fault && (step.fault ?? fault);
  if (fault === undefined && !Array.isArray(outcome.result.results)) step.message = messageOf(outcome);
}

function addDiff(step: Step, { diff }: Outcome): void {
  if (diff !== undefined && step.diff.length < KEPT_TEXT)
    step.diff += head(diff.endsWith('\n') ? diff : `${diff}\n`, KEPT_TEXT);
}

function faultOf({ status, fault, result, task }: Outcome): Fault | undefined {
  if (status !== 'failed' && status !== 'unreachable') return undefined;
  const cause = fault?.message ?? (textOf(result.msg) || 'The task failed.');
  const position = fault?.position ?? task.position;
  const code = typeof result.rc === 'number' && result.rc !== 0 ? ` (rc=${result.rc})` : '';
  return {
    code: status,
    ...fault,
    message: head(cause, KEPT_CAUSE) + code,
    // The task's own line would only repeat its name.
    position: position?.line === task.position?.line && position ? { ...position, sourceLine: undefined } : position,
  };
}

const isDebug = ({ task }: Outcome): boolean => task.kind === 'debug';

function messageOf(outcome: Outcome): string {
  const { result } = outcome;
  if (outcome.status === 'skipped')
    return head(textOf(result.false_condition && `not true: ${result.false_condition}`), KEPT_CAUSE);
  if (!isDebug(outcome) || 'msg' in result) return head(textOf(result.msg), KEPT_TEXT);
  const variables = Object.entries(result).filter(([key]) => !/^(changed|failed|item|ansible_loop_var)$/.test(key));
  return head(variables.map(([key, value]) => `${key}: ${textOf(value)}`).join('\n'), KEPT_TEXT);
}

function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : (JSON.stringify(value, undefined, 2) ?? '');
}

/** Archives a finished step, and drops the details of the oldest steps beyond the size limit. */
export function keep(archive: Archive, step: Step): void {
  const weight =
    STEP_WEIGHT + step.output.length + step.diff.length + step.message.length + (step.fault?.message.length ?? 0);
  archive.queue.push({ step, weight });
  archive.weight += weight;
  while (archive.weight > ARCHIVE_LIMIT) {
    const oldest = archive.queue[archive.first++];
    if (oldest === undefined) break;
    archive.weight -= oldest.weight;
    forget(oldest.step);
  }
  if (archive.first > archive.queue.length / 2) {
    archive.queue.splice(0, archive.first);
    archive.first = 0;
  }
}

function forget(step: Step): void {
  step.host.steps.delete(step);
  step.record.steps.delete(step);
  Object.assign(step, { output: '', diff: '', message: '', isDetailDropped: true });
}
