import { cut, duration, printable } from '../../terminal/text.js';
import type { Controls, Place } from '../controls.js';
import type { Review, ReviewItem } from '../state/review.js';
import { hasDetail, type RunState, type Step, shownStep } from '../state/run.js';
import { footerRows, headerRows, reportFooter, tabCells } from './chrome.js';
import { byUrgency, entryRows, type ListItem, nameOf, stateOf, stepOf } from './lists.js';
import { itemRow, itemRows, itemTitle, matching, reviewHeader } from './review.js';
import { dim, type FittedRow, fitted, type Row, rule } from './row.js';
import { LOOKS, stateAt, timeOf } from './states.js';
import { type Canvas, helpRows, stepRows, warningRows } from './texts.js';

/** The visible part of a page, which the keys act on. */
export interface Viewport<Entry = ListItem | ReviewItem> {
  /** Empty on a page of text. */
  readonly entries: readonly Entry[];
  readonly index: number;
  readonly top: number;
  readonly height: number;
  readonly length: number;
}

interface Frame<R = Row, V = Viewport> {
  readonly rows: readonly R[];
  readonly viewport: V;
}

/** The whole screen, as exactly `canvas.rows` rows. */
export function layOut(run: RunState, controls: Controls, canvas: Canvas, review?: Review): Frame<FittedRow> {
  const footer = footerRows(run, controls, canvas).slice(-canvas.rows);
  const header = review === undefined ? headerRows(run, canvas) : reviewHeader(review, canvas);
  const room = Math.max(1, canvas.rows - header.length - footer.length - 1);
  const { rows, viewport } = pageOf(run, review, controls.place, canvas, room);
  const all = [...padded([...header, ...rows], canvas.rows - footer.length), ...footer];
  return { rows: all.map((row) => fitted(row, canvas.columns)), viewport };
}

/** Lays out the whole screen for a static text, such as the report of `--preflight`. */
export function layOutReport(title: string, all: readonly Row[], controls: Controls, canvas: Canvas): Frame<FittedRow> {
  const room = Math.max(1, canvas.rows - 2);
  const { rows, viewport } = textPage([{ text: title, isBold: true }], all, controls.place, canvas, room);
  const shown = [...padded(rows, canvas.rows - 1), reportFooter(controls, canvas)];
  return { rows: shown.map((row) => fitted(row, canvas.columns)), viewport };
}

function pageOf(run: RunState, review: Review | undefined, place: Place, canvas: Canvas, room: number): Frame {
  const { page } = place;
  const tabs = tabCells(run, page, review !== undefined);
  switch (page.kind) {
    case 'review':
      return reviewPage(tabs, review?.items ?? [], place, canvas, room);
    case 'finding':
      return textPage(itemTitle(page), itemRows(page, canvas), place, canvas, room);
    case 'hosts':
    case 'task': {
      const all = page.kind === 'task' ? page.steps : run.hosts;
      const height = Math.max(1, Math.min(all.size, room < 10 ? room : room - Math.floor(room * 0.35)));
      const entries = byUrgency(all.values(), run, canvas.now, all.size <= height);
      const title = page.kind === 'task' ? [dim('Tasks › '), { text: page.task.name, isBold: true }] : tabs;
      const { rows, viewport } = listPage(title, entries, run, place, canvas, height);
      const selected = viewport.entries[viewport.index];
      return {
        viewport,
        rows: [...rows, ...panes(run, selected, page.kind === 'hosts', canvas, room - height)],
      };
    }
    case 'tasks':
      return listPage(tabs, run.tasks, run, place, canvas, room);
    case 'warnings':
      return textPage(
        tabs,
        run.warnings.size === 0 ? [[dim(' No warnings.')]] : warningRows(run, canvas),
        place,
        canvas,
        room,
      );
    case 'help':
      return textPage([{ text: 'Help', isBold: true }], helpRows(canvas), place, canvas, room);
    case 'host':
    case 'step': {
      const step = page.kind === 'host' ? previewed(page) : page;
      if (step === undefined)
        return textPage([{ text: nameOf(page), isBold: true }], [[dim(' No task yet.')]], place, canvas, room);
      return textPage(stepTitle(step, canvas), stepRows(step, canvas), place, canvas, room);
    }
  }
}

function listPage(
  title: Row,
  all: readonly ListItem[],
  run: RunState,
  place: Place,
  canvas: Canvas,
  height: number,
): Frame<Row, Viewport<ListItem>> {
  const words = place.filter.toLowerCase().split(' ').filter(Boolean);
  const matches = (entry: ListItem): boolean =>
    words.every((word) => nameOf(entry).toLowerCase().includes(word) || stateOf(entry, canvas.now).startsWith(word));
  const entries = words.length === 0 ? all : all.filter(matches);
  const viewport = viewportOf(entries, place, height);
  const { index, top } = viewport;
  const rows =
    entries.length === 0 && words.length > 0
      ? [[dim(' Nothing matches the filter.')]]
      : entryRows(entries.slice(top, top + height), entries[index], run, canvas);
  return { viewport, rows: [rule(title, canvas.columns, rangeOf(viewport)), ...padded(rows, height)] };
}

function viewportOf<Entry>(entries: readonly Entry[], place: Place, height: number): Viewport<Entry> {
  const chosen = entries.findIndex((entry) => Object.is(entry, place.selected));
  const index = chosen !== -1 ? chosen : place.page.kind === 'tasks' ? entries.length - 1 : 0;
  const top = Math.max(0, Math.min(Math.max(place.top ?? 0, index - height + 1), index, entries.length - height));
  return { entries, index, top, height, length: entries.length };
}

/** The list of what there is to review, and below it the start of the selected item. */
function reviewPage(title: Row, all: readonly ReviewItem[], place: Place, canvas: Canvas, room: number): Frame {
  const height = Math.max(1, Math.min(all.length, room < 10 ? room : Math.floor(room * 0.45)));
  const viewport = viewportOf(matching(all, place.filter), place, height);
  const { entries, index, top } = viewport;
  const selected = entries[index];
  const heading = rule(title, canvas.columns, rangeOf(viewport));
  if (selected === undefined)
    return {
      viewport,
      rows: [heading, [dim(all.length === 0 ? ' Nothing to review.' : ' Nothing matches the filter.')]],
    };
  const list = entries.slice(top, top + height).map((item) => itemRow(item, item === selected, canvas));
  const [details, lines] = [itemRows(selected, canvas), room - height - 2];
  const more = details.length > lines ? 'enter shows all' : '';
  const pane = lines < 1 ? [] : [[], rule(itemTitle(selected), canvas.columns, more), ...details.slice(0, lines)];
  return { viewport, rows: [heading, ...padded(list, height), ...pane] };
}

function textPage(
  title: Row,
  all: readonly Row[],
  { filter, top: wanted }: Place,
  canvas: Canvas,
  height: number,
): Frame {
  const needle = filter.toLowerCase();
  const rows = needle === '' ? all : all.filter((row) => row.some(({ text }) => text.toLowerCase().includes(needle)));
  const top = Math.max(0, Math.min(wanted ?? rows.length, rows.length - height));
  const viewport = { entries: [], index: 0, top, height, length: rows.length };
  return { viewport, rows: [rule(title, canvas.columns, rangeOf(viewport)), ...rows.slice(top, top + height)] };
}

/** The panes below the host list: the selected host's output and, if there is room, the latest tasks. */
function panes(run: RunState, selected: ListItem | undefined, hasTasks: boolean, canvas: Canvas, room: number): Row[] {
  if (room < 3) return [];
  const gap: Row[] = room >= 8 ? [[]] : [];
  const taskRoom = hasTasks && room >= 13 ? Math.floor(room * 0.4) : 0;
  const step = selected && previewed(selected);
  const lines = room - taskRoom - 2 * gap.length - 1;
  const output =
    step === undefined
      ? []
      : [...gap, rule(stepTitle(step, canvas), canvas.columns), ...stepRows(step, canvas, lines).slice(-lines)];
  if (taskRoom === 0) return output;
  const tasks = entryRows(run.tasks.slice(1 - taskRoom), undefined, run, canvas);
  return [...padded(output, room - taskRoom), rule([dim('Last tasks')], canvas.columns), ...tasks];
}

/** A host's current step, or an earlier one while the current one has nothing to show. */
export function previewed(entry: ListItem): Step | undefined {
  if (entry.kind === 'task') return undefined;
  const step = stepOf(entry);
  return entry.kind === 'step' || (step !== undefined && hasDetail(step))
    ? step
    : (entry.lastWithDetail ?? shownStep(entry));
}

function stepTitle(step: Step, { now, columns }: Canvas): Row {
  const [state, ms] = [stateAt(step, now), timeOf(step, now)];
  const room = Math.floor(columns / 3);
  return [
    { text: cut(printable(step.host.name), room, Math.floor(room / 2)), isBold: true },
    { text: ` ${state}${ms === undefined ? '' : ` ${duration(ms)}`}`, tone: LOOKS[state].tone },
    { text: ` · ${step.task.name}` },
  ];
}

function rangeOf({ top, height, length }: Viewport): string {
  return length <= height ? '' : `${top + 1}–${top + height} of ${length}`;
}

function padded(rows: readonly Row[], height: number): Row[] {
  return Array.from({ length: height }, (_, index) => rows[index] ?? []);
}
