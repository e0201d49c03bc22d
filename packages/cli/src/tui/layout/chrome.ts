import { basename } from 'node:path';
import { counted } from '@tsible/core/text';
import { cut, duration, printable, widthOf } from '../../terminal/text.js';
import type { Controls, Page, Question } from '../controls.js';
import { noCounts, type RunState, unfinishedOf } from '../state/run.js';
import { isIdle, stateOf, taskTime } from './lists.js';
import { bar, type Cell, dim, fitting, paragraph, type Row, rule, widthOfRow } from './row.js';
import { tally } from './states.js';
import type { Canvas } from './texts.js';

/** Rows for the run, the play, the task and the hosts' states. A short terminal gets only the run and the task. */
export function headerRows(run: RunState, canvas: Canvas): Row[] {
  const counts = noCounts();
  for (const host of run.hosts.values()) if (!isIdle(host, run)) counts[stateOf(host, canvas.now)]++;
  const progress = progressRow(run, counts.failed + counts.unreachable > 0, canvas);
  if (canvas.rows < 12) return [progress, taskRow(run, canvas)];
  const worded = tally(counts, true);
  const states = widthOfRow(worded.flat()) <= canvas.columns ? worded : tally(counts, false);
  return [
    progress,
    [
      dim(' PLAY  '),
      { text: run.play.name, width: 'rest' },
      { text: run.resume ? ` resumed after ${counted(run.resume.finished, 'step')} ` : '', tone: 'cyan' },
      { text: run.isPlan ? ' plan ' : run.checkMode ? ' check mode ' : '', tone: 'yellow' },
    ],
    taskRow(run, canvas),
    [{ text: ' ' }, ...fitting(states, canvas.columns + 1)],
  ];
}

function progressRow(run: RunState, hasFailures: boolean, { columns, now }: Canvas): Row {
  const name = basename(run.playbook) || 'Loading';
  const width = Math.min(widthOf(printable(name)), Math.floor(columns / 3)) + 1;
  const figures = ` ${String(Math.floor(run.progress * 100)).padStart(3)}% ${duration(now - run.startedAt).padStart(6)} `;
  const length = Math.max(0, columns - width - figures.length - 2);
  return [
    { text: ` ${name}`, isBold: true, width },
    { text: '  ' },
    ...bar(run.progress, length, hasFailures ? 'red' : 'green'),
    { text: figures },
  ];
}

function taskRow({ tasks }: RunState, { columns, now }: Canvas): Row {
  const record = tasks.at(-1);
  if (record === undefined) return [dim(' TASK')];
  const total = Object.values(record.counts).reduce((sum, count) => sum + count);
  const done = total - unfinishedOf(record);
  const figures = ` ${`${done}/${total}`.padStart(2 * String(total).length + 1)} ${taskTime(record, now).padStart(6)} `;
  const gauge = total > 1 && columns >= 70 ? [dim(' '), ...bar(done / total, 12, 'cyan')] : [];
  const name = `${record.task.name}${record.task.isHandler ? ' (handler)' : ''}`;
  return [dim(' TASK  '), { text: name, isBold: true, width: 'rest' }, ...gauge, dim(columns < 40 ? '' : figures)];
}

/** The open tab is in brackets, so that it is visible without colour. */
export function tabCells({ warnings, warningsLeftOut }: RunState, open: Page, hasReview: boolean): Row {
  const count = warnings.size + warningsLeftOut;
  const tab = (kind: Page['kind'], label: string, tone: Cell['tone'] = 'dim'): Cell =>
    kind === open.kind ? { text: `[${label}]`, isBold: true } : { text: ` ${label} `, tone };
  return [
    tab('hosts', 'Hosts'),
    tab('tasks', 'Tasks'),
    count === 0 ? tab('warnings', 'Warnings') : tab('warnings', counted(count, 'warning'), 'magenta'),
    ...(hasReview ? [tab('review', 'Review')] : []),
  ];
}

export function footerRows(run: RunState, controls: Controls, canvas: Canvas): Row[] {
  const { columns } = canvas;
  if (controls.question !== undefined) return questionRows(controls.question, canvas);
  const { page, filter } = controls.place;
  if (controls.isFiltering) return [fieldRow(' / ', filter, columns)];
  if (run.interrupt !== undefined) {
    const text =
      run.interrupt === 'stop'
        ? ' Stopping when the running tasks end. Ctrl-C again kills them.'
        : ' Killing the running commands.';
    return [[{ text, tone: 'yellow', isBold: true, width: 'rest' }]];
  }
  const isList = page.kind === 'hosts' || page.kind === 'tasks' || page.kind === 'task' || page.kind === 'review';
  const canLeave = controls.isReviewing && controls.history.length === 0;
  const keys = [
    ...(canLeave ? [['q', filter === '' ? 'leave' : 'clear']] : []),
    ['?', 'help'],
    ['↑↓', isList ? 'select' : 'scroll'],
    ...(isList ? [['enter', 'open']] : page.kind === 'host' || page.kind === 'step' ? [['←→', 'task']] : []),
    controls.history.length > 0 ? ['esc', 'back'] : ['tab', 'switch'],
    filterKey(filter),
    ...(controls.isReviewing ? [] : [['^C', 'stop']]),
  ];
  return [keysRow(keys, columns)];
}

export function reportFooter({ place: { filter }, isFiltering }: Controls, { columns }: Canvas): Row {
  if (isFiltering) return fieldRow(' / ', filter, columns);
  return keysRow([['↑↓', 'scroll'], filterKey(filter), ['q', filter === '' ? 'leave' : 'clear']], columns);
}

function filterKey(filter: string): string[] {
  return ['/', filter === '' ? 'filter' : `filter: ${filter}`];
}

function keysRow(keys: readonly (readonly string[])[], columns: number): Row {
  return fitting(
    keys.map(([key, action]) => [{ text: ` ${key} `, tone: 'cyan' }, dim(`${action}  `)]),
    columns + 2,
  );
}

function questionRows({ text, isSecret, answer }: Question, { columns, rows }: Canvas): Row[] {
  const lines = paragraph(text, columns).slice(-Math.max(1, rows - 5));
  const field = isSecret
    ? [...fieldRow(' › ', '', columns), dim(' what you type is not shown')]
    : fieldRow(' › ', answer, columns);
  return [rule([{ text: 'Question', tone: 'yellow', isBold: true }], columns, 'enter answers'), ...lines, field];
}

/** The end of what has been typed, and a cursor. */
function fieldRow(label: string, text: string, columns: number): Row {
  const room = Math.max(1, columns - 5);
  const shown = cut(printable(text.replaceAll('\n', '↵')), room, room - 1);
  return [{ text: label, tone: 'cyan', isBold: true }, { text: `${shown}█` }];
}
